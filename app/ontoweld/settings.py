"""The operator's settings: `ONTOWELD_*` environment variables."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import (
    ByteSize,
    Field,
    HttpUrl,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


def _default_results() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share", "ontoweld", "results")


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ONTOWELD_", env_ignore_empty=True, frozen=True)

    device: str = Field(
        "auto", description="`cpu`, `cuda` or `cuda:1`; `auto` takes a GPU if one works."
    )
    models: Path | None = Field(
        None, description="A folder whose weights replace the bundled ones of the same name."
    )
    memory_bytes: ByteSize | None = Field(
        None, description="The memory of all workers together, if less than the container's limit."
    )
    cache_bytes: ByteSize = Field(
        ByteSize(1 << 30), description="Each worker's cache of ontologies and reviews; 0 for none."
    )

    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="Hosts that may be fetched although they are not public; `*` for all."
    )
    file_roots: Annotated[tuple[Path, ...], NoDecode] = Field(
        (Path("~/oaei_track_cache"),), description="Folders open to `file:` URLs; `,` for none."
    )
    url_cache_bytes: ByteSize = Field(
        ByteSize(2 << 30),
        description="Each worker's disk for downloads, reused if their server reports no change.",
    )

    max_upload_bytes: ByteSize = Field(
        ByteSize(4 << 30), description="The largest request body, download or file."
    )
    max_expanded_bytes: ByteSize = Field(
        ByteSize(4 << 30), description="The largest input once it is decompressed."
    )
    max_entities: PositiveInt = Field(
        2_000_000, description="The most entities in an ontology, or rows in a list of terms."
    )
    max_seconds: PositiveFloat = Field(
        3600, description="The time for a request's work, without waiting and downloads."
    )
    max_fetch_seconds: PositiveFloat = Field(1800, description="The time for one download.")
    stall_seconds: PositiveFloat = Field(
        30, description="The time for each 16 KiB of an upload or download."
    )

    concurrency: PositiveInt = Field(4, description="Small requests that a worker runs at once.")
    large_concurrency: PositiveInt = Field(2, description="Large ones that it runs beside them.")
    large_bytes: ByteSize = Field(
        ByteSize(16 << 20),
        description="The input past which a request is large; compressed bytes count 20-fold.",
    )
    max_queue: PositiveInt = Field(
        512, description="The most requests and jobs in one worker; further ones get 503."
    )

    results: Path = Field(
        default_factory=_default_results,
        description="The folder of results, jobs and vocabularies; by default "
        "`~/.local/share/ontoweld/results`, following `XDG_DATA_HOME`.",
    )
    results_days: PositiveFloat = Field(7, description="How long a result is kept.")
    results_bytes: ByteSize = Field(
        ByteSize(10 << 30), description="The size of that folder, past which the oldest go."
    )

    api_key: SecretStr | None = Field(None, description="If set, callers must send it.")
    public_url: HttpUrl | None = Field(
        None, description="The service's address behind a proxy, with any path prefix."
    )
    server_names: Annotated[tuple[str, ...], NoDecode] = Field(
        (), description="Further names that a service without a key answers to; `*` is a wildcard."
    )

    @field_validator("allowed_hosts", "file_roots", "server_names", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value

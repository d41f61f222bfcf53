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

    device: str = "auto"
    models: Path | None = None
    """A folder whose weights replace the bundled ones of the same name."""
    memory_bytes: ByteSize | None = None
    """What the service may use with all its workers, if less than the container's limit."""
    cache_bytes: ByteSize = ByteSize(1 << 30)

    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    file_roots: Annotated[tuple[Path, ...], NoDecode] = (Path("~/oaei_track_cache"),)
    url_cache_bytes: ByteSize = ByteSize(2 << 30)
    """Disk for downloads that are kept so that the next request only has to revalidate them."""

    max_upload_bytes: ByteSize = ByteSize(4 << 30)
    max_expanded_bytes: ByteSize = ByteSize(4 << 30)
    max_entities: PositiveInt = 2_000_000
    max_seconds: PositiveFloat = 3600
    max_fetch_seconds: PositiveFloat = 1800
    stall_seconds: PositiveFloat = 30
    """How long a download or upload may go on without making headway."""

    concurrency: PositiveInt = 4
    large_concurrency: PositiveInt = 2
    large_bytes: ByteSize = ByteSize(16 << 20)
    """Requests with more input than this wait in a lane of their own."""
    max_queue: PositiveInt = 512

    results: Path = Field(default_factory=_default_results)
    results_days: PositiveFloat = 7
    results_bytes: ByteSize = ByteSize(10 << 30)

    api_key: SecretStr | None = None
    public_url: HttpUrl | None = None
    """Where clients reach the service, with any path prefix, if a proxy stands in between."""
    server_names: Annotated[tuple[str, ...], NoDecode] = ()
    """Further names in `Host` that a service without a key answers to."""

    @field_validator("allowed_hosts", "file_roots", "server_names", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value

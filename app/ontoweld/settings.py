"""The operator's settings: `ONTOWELD_*` environment variables."""

from pathlib import Path
from typing import Annotated

from pydantic import ByteSize, PositiveFloat, PositiveInt, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ONTOWELD_", env_ignore_empty=True, frozen=True)

    device: str = "auto"
    models: Path | None = None
    """A folder whose weights replace the bundled ones of the same name."""
    cache_bytes: ByteSize = ByteSize(1 << 30)

    allowed_hosts: Annotated[tuple[str, ...], NoDecode] = ()
    file_roots: Annotated[tuple[Path, ...], NoDecode] = (Path("~/oaei_track_cache"),)

    max_upload_bytes: ByteSize = ByteSize(4 << 30)
    max_expanded_bytes: ByteSize = ByteSize(4 << 30)
    max_entities: PositiveInt = 2_000_000
    max_seconds: PositiveFloat = 3600

    @field_validator("allowed_hosts", "file_roots", mode="before")
    @classmethod
    def _split_commas(cls, value: object) -> object:
        if isinstance(value, str):
            return [part.strip() for part in value.split(",") if part.strip()]
        return value

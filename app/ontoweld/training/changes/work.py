"""Names for the files in a `--work` folder, which change with all that shapes their contents."""

from hashlib import sha256
from pathlib import Path

PACKAGE = Path(__file__).parents[2]
_KEY_DIGITS = 24  # 96 bits: a short file name, and no collision


def digest_code(package: Path) -> str:
    """Of every module, since reading, matching and diffing all shape what is kept."""
    modules = sorted(package.rglob("*.py"))
    return sha256(b"\0".join(module.read_bytes() for module in modules)).hexdigest()


CODE = digest_code(PACKAGE)
"""Taken on import, so that editing a file during a run does not mislabel the run's results."""


def work_file(folder: Path | None, name: str, *inputs: object) -> Path | None:
    """Where to keep what this code makes of the `inputs`, going by their `repr`, if anywhere."""
    if folder is None:
        return None
    folder.mkdir(parents=True, exist_ok=True)
    key = sha256(repr((CODE, inputs)).encode()).hexdigest()
    return folder / f"{key[:_KEY_DIGITS]}-{name}"

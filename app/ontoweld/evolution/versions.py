"""What SSSOM's `subject_source_version` and `object_source_version` say after a release."""

import re
from collections.abc import Mapping, Sequence

from ontoweld.evolution.release import Release

_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def new_versions(slots: Mapping[str, object], release: Release) -> tuple[dict[str, str], list[str]]:
    """New values for those of the two slots that are given and outdated, and any warnings."""
    values, warnings = {}, []
    for side, diff in (("subject", release.source), ("object", release.target)):
        written = slots.get(slot := f"{side}_source_version")
        if not (written and isinstance(written, str)) or diff.old is diff.new:
            continue
        if diff.new.versions and diff.new.versions != diff.old.versions:
            if (value := _spelt_like(written, diff.new.versions)) != written:
                values[slot] = value
        elif diff.changed.any():
            warnings.append(
                f"the release states no new version, so the alignment's {slot} is still {written}"
            )
    return values, warnings


def date_of(versions: Sequence[str]) -> str:
    """The first date in an ontology's versions; empty if there is none."""
    return found[0] if (found := _DATE.search(" ".join(versions))) else ""


def _spelt_like(written: str, versions: Sequence[str]) -> str:
    """The version in the curators' form: an IRI, a text around a date, or a plain name.

    >>> _spelt_like("cl/2021-12-16/cl.owl", ["releases/2026-03-17"])
    'cl/2026-03-17/cl.owl'
    >>> _spelt_like("1.0", ["http://example.org/1.1", "1.1"])
    '1.1'
    """
    iris = [version for version in versions if "://" in version]
    if "://" in written and iris:
        return iris[0]
    if _DATE.search(written) and (date := date_of(versions)):
        return _DATE.sub(date, written, count=1)
    return next((version for version in versions if version not in iris), versions[0])

"""MELT's `parameters` file and our own short keys, as `Options`."""

import json
import re
from collections.abc import Mapping
from typing import Any, get_origin

from pydantic import ValidationError

from ontoweld.errors import InputError, LimitError, ParseError
from ontoweld.io.documents import Document
from ontoweld.options import Options

MELT = "http://oaei.ontologymatching.org/"
MAX_BYTES = 1 << 20

_MELT_KEY = re.compile("^matching|^nonMatching|^(source|target)Language$")
_LANGUAGE = re.compile("[a-z]{2,3}([-_][a-z0-9]+)*")
_FIELDS = {name.replace("_", ""): name for name in Options.model_fields}


def read_options(
    document: Document | None = None, overrides: Mapping[str, object] | None = None
) -> Options:
    """Options from a JSON or YAML map; `overrides` win. Unknown keys are ignored, as MELT asks.

    >>> read_options(Document("parameters", b"threshold: 0.7"), {"topK": "3"}).top_k
    3
    """
    from_file = _known(_read_map(document)) if document else {}
    given = _known(overrides or {})
    try:
        return Options.model_validate(from_file | given)
    except ValidationError as error:
        problem = error.errors()[0]
        name = option_name(str(problem["loc"][0])) or ""
        cause = f"{problem['msg'].replace('Input should', 'should')}, not {problem['input']!r:.60}"
        if document and name not in given:
            raise InputError(f"{name} {cause}", document.field) from None
        raise InputError(cause, name) from None


def write_options(options: Options) -> bytes:
    """A `parameters` file with the options that were set, under MELT's keys where it has them."""
    values = options.model_dump(by_alias=True, exclude_unset=True)
    return json.dumps(
        {(MELT + key if _MELT_KEY.search(key) else key): value for key, value in values.items()}
    ).encode()


def option_name(key: str) -> str | None:
    """The field of `Options` that a key names, in any of its spellings.

    >>> option_name(MELT + "matchingRDFProperties"), option_name("top-k"), option_name("colour")
    ('matching_rdf_properties', 'top_k', None)
    """
    return _FIELDS.get(key.strip().removeprefix(MELT).replace("_", "").replace("-", "").lower())


def _known(values: Mapping[Any, object]) -> dict[str, object]:
    known: dict[str, object] = {}
    for key, value in values.items():
        name = option_name(str(key))
        if name is None or value is None or value == "":
            continue
        field = Options.model_fields[name]
        if field.annotation is bool and str(key).startswith(MELT) and not _is_flag(value):
            continue  # MELT's own matchers take such a value as absent
        if name.endswith("_language"):
            # YAML reads Norwegian as a flag.
            value = "no" if value is False else str(value).strip().lower()
            if not _LANGUAGE.fullmatch(value):
                raise InputError(f"should be an ISO 639 code such as en, not {value!r:.60}", name)
        if get_origin(field.annotation) is tuple and isinstance(value, str):
            value = (value,)
        known[name] = value
    return known


def _is_flag(value: object) -> bool:
    return isinstance(value, bool) or (isinstance(value, str) and value in ("true", "false"))


def _read_map(document: Document) -> Mapping[Any, object]:
    with document.open() as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise LimitError("the file is larger than 1 MiB", document.field)
    try:
        values = json.loads(data)
    except (ValueError, RecursionError):
        from ontoweld.io import yamlsafe

        values = yamlsafe.load(data, document.field, "neither JSON nor YAML")
    if values is not None and not isinstance(values, dict):
        raise ParseError('expected a JSON or YAML map, such as {"threshold": 0.7}', document.field)
    return values or {}

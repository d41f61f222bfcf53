"""The OpenAPI description of routes that read their own bodies and write their own answers."""

from collections.abc import Iterable
from typing import Any

from pydantic.alias_generators import to_snake

from ontoweld.engine.answers import ANSWERS
from ontoweld.engine.operations import ANNOTATE, CHANGES, MATCH, PARAMETERS, VOCABULARIES, Operation
from ontoweld.options import RELEASE_OPTIONS, TERM_OPTIONS, Options
from ontoweld.service.inputs import FORM, JSON, MULTIPART
from ontoweld.service.jobs import Job
from ontoweld.service.problems import Problem

Schema = dict[str, Any]

SECURITY_SCHEMES = {
    "bearer": {"type": "http", "scheme": "bearer", "description": "`ONTOWELD_API_KEY`"},
    "url": {"type": "apiKey", "in": "query", "name": "api_key", "description": "The same key."},
}
_KEYED: Schema = {"security": [{"bearer": []}, {"url": []}, {}]}
_ERRORS = {
    400: "A field or an option is missing, unknown or invalid.",
    401: "The API key is missing or wrong.",
    403: "The URL policy forbids a location, or the request is from another site's page.",
    404: "There is no such thing, or it has expired.",
    408: "The upload stalled.",
    413: "The input is past a limit, which the message names.",
    415: "The body is in none of the three encodings.",
    421: "The service has no API key, and the `Host` is none of its names.",
    422: "A URL could not be read, or its content could not be understood.",
    503: "The queue is full, or the worker has failed and exits.",
    507: "The server's disk is full.",
}


def _documents(formats: Iterable[str]) -> Schema:
    return {ANSWERS[name].media_type: {} for name in formats}


def _errors(*codes: int) -> dict[int, Schema]:
    return {code: {"model": Problem, "description": _ERRORS[code]} for code in codes}


RESULT: Schema = {
    "tags": ["results"],
    "responses": {
        200: {"description": "The document.", "content": _documents(ANSWERS)},
        **_errors(404, 422),
    },
}
JOB: Schema = {
    "tags": ["results"],
    "response_model": Job,
    "responses": _errors(401, 403, 404, 422),
    "openapi_extra": _KEYED,
}
HEALTH: Schema = {"tags": ["operations"]}
METRICS: Schema = {
    "tags": ["operations"],
    "responses": {200: {"content": {"text/plain": {}}}, **_errors(401)},
    "openapi_extra": _KEYED,
}


def describe(operation: Operation[Any]) -> Schema:
    """The keyword arguments of an operation's route."""
    content: Schema = _documents(operation.formats) | (
        {"text/plain": {}} if operation in (MATCH, ANNOTATE) else {}
    )
    bodies = {
        encoding: {"schema": _body(operation, encoding)} for encoding in (MULTIPART, FORM, JSON)
    }
    return {
        "name": operation.name,
        "description": operation.description,
        "tags": ["work"],
        "responses": {
            200: {"description": "The answer.", "content": content},
            202: {"model": Job, "description": "The job that `Prefer: respond-async` asked for."},
            **_errors(*(code for code in _ERRORS if code != 404)),
        },
        "openapi_extra": {
            **_KEYED,
            "parameters": _parameters(operation),
            "requestBody": {"required": True, "content": bodies},
        },
    }


def _body(operation: Operation[Any], encoding: str) -> Schema:
    properties = {}
    for field in operation.fields:
        description = field.description
        if field.text:
            schema: Schema = {"type": "string"}
        elif encoding == MULTIPART:
            schema = {"type": "string", "format": "binary"}
            description += " A file, or a text part holding a URL."
        elif field != PARAMETERS:
            schema = {"type": "string", "format": "uri"}
        else:
            schema = {"type": ["object", "string"] if encoding == JSON else "string"}
            description += " The map itself, or its URL."
        if field.terms and encoding == JSON:
            schema = {"anyOf": [schema, {"type": "array", "items": {"type": ["string", "null"]}}]}
        if field.repeated:
            schema = {"type": "array", "items": schema}
        # Without an example, Swagger UI makes up a value for the field, and sends it.
        if encoding != JSON:
            schema["examples"] = [[] if field.repeated else ""]
        properties[field.name] = schema | {"description": description}
    required = [field.name for field in operation.fields if field.required]
    example = {name: f"https://example.org/{name}" for name in (*required, *operation.one_of[:1])}
    return {
        "type": "object",
        **({"examples": [example]} if encoding == JSON else {}),
        "properties": properties,
        "required": required,
        "additionalProperties": False,
    }


STORE_VOCABULARY: Schema = {
    "description": VOCABULARIES.description,
    "tags": ["work"],
    "status_code": 201,
    "responses": _errors(*(code for code in _ERRORS if code != 404)),
    "openapi_extra": {
        **_KEYED,
        "requestBody": {
            "required": True,
            "content": {MULTIPART: {"schema": _body(VOCABULARIES, MULTIPART)}},
        },
    },
}
REMOVE_VOCABULARY: Schema = {
    "tags": ["work"],
    "status_code": 204,
    "responses": _errors(401, 403, 404, 422),
    "openapi_extra": _KEYED,
}


def _parameters(operation: Operation[Any]) -> list[Schema]:
    parameters: list[Schema] = [
        {
            "name": "format",
            "in": "query",
            "description": "Answer with the document itself, in this format.",
            "schema": {"type": "string", "enum": list(operation.formats)},
        },
        {
            "name": "Prefer",
            "in": "header",
            "description": "`respond-async` gives 202 and a job at once.",
            "schema": {"type": "string"},
        },
    ]
    options = Options.model_json_schema()["properties"] if PARAMETERS in operation.fields else {}
    for name, option in options.items():
        if name in TERM_OPTIONS and not any(field.terms for field in operation.fields):
            continue
        if to_snake(name) in RELEASE_OPTIONS and operation is not CHANGES:
            continue
        schema = dict(option.get("anyOf", [option])[0])
        # Swagger UI would send every default, and the query overrides the `parameters` file.
        default = schema.pop("default", None)
        schema.pop("description", None)
        note = "" if default in (None, []) else f" Default: `{str(default).lower()}`."
        description = option.get("description", "") + note
        parameters.append(
            {"name": name, "in": "query", "description": description, "schema": schema}
        )
    return parameters

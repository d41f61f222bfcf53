"""Write the tables of options, settings and routes into docs/reference.md, from the code.

python -m benchmarks.reference
"""

from benchmarks.pages import DOCS, publish, table
from pydantic import ByteSize

from ontoweld.engine.operations import OPERATIONS, PARAMETERS, VOCABULARIES
from ontoweld.engine.review_operations import REVIEW_OPERATIONS
from ontoweld.options import Options
from ontoweld.settings import Settings


def shown(default: object) -> str:
    """A default as a user would write it; empty if there is none, or it depends on the machine."""
    match default:
        case bool():
            return str(default).lower()
        case ByteSize():
            return default.human_readable().replace(".0", "")
        case int() | float() | str():
            return str(default)
        case tuple():
            return ",".join(f"`{each}`" for each in default)
    return ""


def options() -> str:
    rows = [
        [f"`{field.alias}`", shown(field.default), field.description]
        for field in Options.model_fields.values()
    ]
    return table(["Option", "Default", "Meaning"], rows)


def settings() -> str:
    rows = [
        [f"`ONTOWELD_{name.upper()}`", shown(field.default), field.description]
        for name, field in Settings.model_fields.items()
    ]
    return table(["Variable", "Default", "Meaning"], rows)


def routes() -> str:
    rows = [
        [
            f"`/{operation.name}`",
            ", ".join(
                f"**{field.name}**" if field.required else field.name
                for field in operation.fields
                if field != PARAMETERS
            ),
            operation.description.splitlines()[0],
        ]
        for operation in (*OPERATIONS, VOCABULARIES, *REVIEW_OPERATIONS)
    ]
    return table(["Route", "Fields", "Purpose"], rows)


TABLES = {"options": options, "settings": settings, "routes": routes}

if __name__ == "__main__":
    for name, make in TABLES.items():
        publish(name, make(), DOCS / "reference.md")

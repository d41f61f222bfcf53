"""YAML from users: plain data only, and no aliases, which can blow a small file up."""

from typing import Any

import yaml

from ontoweld.errors import ParseError

MAX_DEPTH = 32


def load(text: str | bytes, field: str, failure: str, *, typed: bool = True) -> Any:
    """The document's value. Unless `typed`, every scalar stays the text that it was written as."""
    try:
        depth = 0
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent)
            depth -= isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > MAX_DEPTH:
                problem, mark = "aliases and deep nesting are not supported", event.start_mark
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=mark)  # type: ignore[arg-type]
        return yaml.load(text, yaml.CSafeLoader if typed else yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ParseError(f"{failure}: {error.problem}", field, line) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # The last three are how PyYAML reports a value that doesn't fit its tag.
        raise ParseError(f"{failure}: {str(error).splitlines()[0]}", field) from None

"""YAML from users: plain data only, and no aliases, which can blow a small file up."""

import re
from typing import Any

import yaml

from ontoweld.errors import ParseError

MAX_DEPTH = 32
_JAVA_CLASS = re.compile(r"(tag:yaml\.org,2002:|!)\w+(\.[\w$%]+)+")


class _TypedLoader(yaml.CSafeLoader):
    """Also reads what Java's SnakeYAML writes, which tags a value with the name of its class."""


def _without_java_tag(loader: _TypedLoader, tag: str, node: yaml.Node) -> Any:
    """The plain map, list or text under a tag such as `!!java.util.Properties`."""
    if _JAVA_CLASS.fullmatch(tag):
        if isinstance(node, yaml.MappingNode):
            return loader.construct_mapping(node)
        if isinstance(node, yaml.SequenceNode):
            return loader.construct_sequence(node)
        return node.value
    return loader.construct_undefined(node)


def _set_as_list(loader: _TypedLoader, node: yaml.MappingNode) -> list[Any]:
    """A Java set's members in the order written; a Python set's order changes between runs."""
    return list(loader.construct_mapping(node))


_TypedLoader.add_multi_constructor("", _without_java_tag)
_TypedLoader.add_constructor("tag:yaml.org,2002:set", _set_as_list)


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
        return yaml.load(text, _TypedLoader if typed else yaml.CBaseLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise ParseError(f"{failure}: {error.problem}", field, line) from None
    except (yaml.YAMLError, ValueError, LookupError, AttributeError) as error:
        # The last three are how PyYAML reports a value that doesn't fit its tag.
        raise ParseError(f"{failure}: {str(error).splitlines()[0]}", field) from None

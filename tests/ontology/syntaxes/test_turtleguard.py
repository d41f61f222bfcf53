import pytest

from ontoweld.errors import LimitError
from ontoweld.ontology.syntaxes.turtleguard import guarded

LONG = "<http://example.org/" + "a" * 3000 + ">"


def passed(text, size):
    pieces = (text[start : start + size] for start in range(0, len(text), size))
    return b"".join(guarded(pieces, "source")).decode()


@pytest.mark.parametrize("size", [1, 7, 23, 100_000])
def test_brackets_and_keywords_in_text_count_for_nothing(size):
    opened = "(" * 10_001 if size > 1 else "("
    text = (
        f':a :p """a "base {LONG} {opened}""", \'\\\' prefix a: {LONG}\' . # @base {LONG}\n'
        f"base:a :database {LONG} . << :a :p <x:{opened}> >> :p [] ."
    )
    assert passed(text, size) == text


@pytest.mark.parametrize("size", [1, 7, 23, 100_000])
@pytest.mark.parametrize("directive", ["BASE", "@base # note\n", "@prefix:", "PREFIX#\na:#\n"])
def test_a_long_namespace_is_found_wherever_the_chunks_are_cut(directive, size):
    with pytest.raises(LimitError, match="2,048 characters"):
        passed(f':subject :predicate "", """a""" .{directive}{LONG} . :a :p :b, :c, :d, :e .', size)

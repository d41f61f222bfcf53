"""The check for exact matches whose names contradict each other."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from ontoweld.checking.report import Finding
from ontoweld.checking.subject import Subject
from ontoweld.checking.terms import quoted
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.differences.writing import symbol_recased
from ontoweld.matching.names.normalise import MAX_NAME_CHARACTERS, normalise, stem
from ontoweld.ontology.model import Scope
from ontoweld.progress import checked

if TYPE_CHECKING:
    from ontoweld.matching import Matcher

# Each of these ends a kind of false alarm on Mondo's mappings to DOID and NCIt.
_SYMBOL_WORDS = 4  # in a longer name, "Nk" for "NK" is a slip, and not another symbol
_SHARED_WORDS = 0.6  # with a smaller share of the other words in common, two numberings may differ
_NEGATED = re.compile(r"\bnon[- ](\w+)", re.IGNORECASE)


def check_names(subject: Subject, matcher: "Callable[[], Matcher]") -> Iterator[Finding]:
    """`matcher` loads the models, and is called only if there are names to compare."""
    rows, labels = [], []
    for pair, row in checked(subject.live_matches.items()):
        if not _share_a_name(subject, pair) and (both := _comparable_labels(subject, pair)):
            rows.append(row)
            labels.append(both)
    if not rows:
        return
    from ontoweld.matching.contradictions import contradictions

    compared = [(_spelt_like(one, other), _spelt_like(other, one)) for one, other in labels]
    for place, difference in contradictions(
        compared, matcher(), subject.options.background
    ).items():
        if not _is_telling(difference, *labels[place]):
            continue
        one, other = map(quoted, labels[place])
        problem = f"The difference between {one} and {other} is {difference.in_words(True)}."
        advice = "If they are not the same thing, correct the row or remove it."
        yield subject.finding("contradictory_names", rows[place], problem, advice)


def _share_a_name(subject: Subject, pair: Pair) -> bool:
    """A label or an exact synonym in common vouches for a pair, whatever else differs."""
    first, second = (
        [text for text, _ in terms.names(entity, Scope.EXACT)]
        for terms, entity in zip(subject.sides, pair, strict=True)
    )
    by_lower_case = {text.lower(): text for text in first}
    return any(
        len(text.split()) > _SYMBOL_WORDS or not symbol_recased(same, text)
        for text in second
        if (same := by_lower_case.get(text.lower()))
    )


def _comparable_labels(subject: Subject, pair: Pair) -> tuple[str, str] | None:
    """A label of each entity, not known to be in different languages; English ones if any."""
    untagged = subject.options.source_language, subject.options.target_language
    first, second = (
        [(text, (tag or default or "")[:2]) for text, tag in terms.names(entity, Scope.LOCAL_NAME)]
        for terms, entity, default in zip(subject.sides, pair, untagged, strict=True)
    )
    by_language = {language: text for text, language in reversed(second)}
    for text, language in first:
        other = by_language.get(language) or by_language.get("")
        if other or not language:
            return text[:MAX_NAME_CHARACTERS], (other or second[0][0])[:MAX_NAME_CHARACTERS]
    return None


def _spelt_like(label: str, other: str) -> str:
    """The label with "non" joined to each word that the other label joins it to.

    >>> _spelt_like("non-fluent, non-verbal", "Nonfluent, verbal")
    'nonfluent, non-verbal'
    """

    def respelt(found: re.Match[str]) -> str:
        joined = f"non{found[1].lower()}"
        return joined if joined in other.lower() else found[0]

    return _NEGATED.sub(respelt, label)


def _is_telling(difference: Difference, one: str, other: str) -> bool:
    """A number or a qualifier tells two names apart only if they are otherwise alike.

    >>> _is_telling(Difference.NUMBER, "Meckel syndrome 13", "Joubert syndrome 29")
    False
    """
    if difference == Difference.QUALIFIER:
        return one.endswith(")") and other.endswith(")")
    if difference != Difference.NUMBER:
        return True
    first, second = (
        {stem(word) for word in normalise(label).split() if len(word) > 1 and not word.isdigit()}
        for label in (one, other)
    )
    return len(first & second) >= _SHARED_WORDS * len(first | second)

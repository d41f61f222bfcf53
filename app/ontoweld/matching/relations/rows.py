"""An alignment's new equivalences, joined by the rows of the other relations."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ontoweld.alignment.model import Correspondence
from ontoweld.alignment.predicates import CLOSE_MATCH
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.decide.relating import SURE, Chooser, Related, incoherent_rows
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.models.relations import Relations
from ontoweld.matching.relations.grounds import Grounds
from ontoweld.matching.relations.rating import rate
from ontoweld.matching.relations.setting import Setting
from ontoweld.ontology.model import Kind
from ontoweld.progress import checked

_DOUBTFUL = "{!r} and {!r} may mean the same, but not surely enough for an equivalence"


class Rows(NamedTuple):
    chosen: list[Correspondence]
    """By source entity, the likeliest first."""
    left_out: list[Correspondence]
    """Those that repair removed."""


def with_relations(
    equivalences: Sequence[Correspondence],
    setting: Setting,
    model: Relations,
    constraints: Constraints,
    threshold: float,
) -> Rows:
    """Place the setting's terms. Those of the `equivalences` that are not `SURE` become close."""
    source, target = constraints.source, constraints.target
    rows = {(source.index[row.entity1], target.index[row.entity2]): row for row in equivalences}
    rows = {pair: row if row.confidence >= SURE else as_close(row) for pair, row in rows.items()}
    sure = [pair for pair, row in rows.items() if row.relation == "="]
    proposed = _proposed(setting, model, constraints, threshold)
    close = {term for (term, _), row in rows.items() if row.relation == "~"}

    def is_wanted(new: Related) -> bool:
        if new.relation == "~":
            return new.term not in close
        if (old := rows.get(new[:2])) is None:
            return True
        return new.confidence > old.confidence or differs_by(old, Difference.NARROWER)

    wanted = list(filter(is_wanted, proposed))
    removed = incoherent_rows(wanted, sure, constraints)
    rows |= {(new.term, new.entity): proposed[new] for new in wanted if new not in removed}

    def place(pair: Pair) -> tuple[int, float, int]:
        return pair[0], -rows[pair].confidence, pair[1]

    return Rows(
        [rows[pair] for pair in sorted(rows, key=place)],
        [replace(proposed[new], reason=reason) for new, reason in sorted(removed.items())],
    )


def _proposed(
    setting: Setting, model: Relations, constraints: Constraints, threshold: float
) -> dict[Related, Correspondence]:
    source, target, found = constraints.source, constraints.target, {}
    choose, grounds = Chooser(setting, constraints, threshold), Grounds(setting, source, target)
    for listed, chances in rate(setting, model):
        for new in checked(choose(listed, chances)):
            found[new] = Correspondence(
                source.iris[new.term],
                target.iris[new.entity],
                new.relation,
                round(new.confidence, 3),
                predicate=CLOSE_MATCH if new.relation == "~" else None,
                label1=source.labels[new.term],
                label2=target.labels[new.entity],
                kind=Kind(source.kinds[new.term]),
                explanation=grounds(new, listed),
            )
    return found


def differs_by(row: Correspondence, *kinds: Difference) -> bool:
    """Whether its explanation gives one of these as the difference between its names."""
    phrases = tuple(kind.in_words(first) for kind in kinds for first in (True, False))
    return row.explanation is not None and (row.explanation.difference or "").startswith(phrases)


def as_close(row: Correspondence) -> Correspondence:
    """A doubtful equivalence of the matcher's as a close match."""
    why = row.explanation
    assert why is not None
    explanation = replace(why, because=_DOUBTFUL.format(why.name1, why.name2))
    return replace(row, relation="~", predicate=CLOSE_MATCH, explanation=explanation)

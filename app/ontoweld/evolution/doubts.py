"""The correspondences that go to review although both of their ends are live."""

from collections.abc import Callable, Iterator

import numpy as np
from rapidfuzz import utils

from ontoweld.alignment.verdicts import means_same
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import UNDECIDED, Proposal
from ontoweld.evolution.rows import Rows
from ontoweld.evolution.wording import Wording
from ontoweld.matching.differences.kinds import SAME_MEANING, Difference
from ontoweld.ontology.arrays import Flags, Values
from ontoweld.progress import checked

WORTH_A_REVIEW = 0.25
"""The least probability of an edit for which a curator is asked: one review in four should pay."""
_TELLING = 0.3  # a feature from this value on is named as the reason for a review
_UNFOUNDED = "The pair followed from a parent or a link that this release takes away."


def doubts(
    release: Release,
    rematch: Rematch,
    rows: Rows,
    words: Wording,
    removal: Values,
    wanted: Flags,
    may_pair: Callable[[int, int], bool],
) -> Iterator[Proposal]:
    """A review for each correspondence that the model doubts, or that a new name belies.

    `removal` is the model's probability of each of `rows` being taken out. `wanted` are the
    asserted rows to look at, and `may_pair` says whether two nodes could make a new row.
    """
    asserted = np.flatnonzero((release.ends >= 0).all(axis=1))
    # Former namesakes that the matcher no longer pairs, or whose names now mean different things.
    least = np.where(np.isin(rows.difference, SAME_MEANING), 1 - rematch.threshold, 0)
    parted = rows.columns["parted"] > least
    likely = removal >= WORTH_A_REVIEW
    for i in checked(np.flatnonzero(wanted[asserted] & (parted | likely)).tolist()):
        old, ends = release.asserted[asserted[i]], release.known_ends[i].tolist()
        outbid, confidence = rows.columns["outbid"][i] >= _TELLING, float(removal[i])
        rival = [int(nodes[rows.rival[i]]) for nodes in (rematch.one, rematch.two) if outbid]
        # A broader or related term is not meant to be the best namesake.
        if likely[i] and rival and means_same(old) and may_pair(*rival):
            end, other = rival if rival[0] in ends else rival[::-1]
            name = f"{words.name(other)} ({release.iris[other]})"
            verdict = f"{name} has no partner, and now fits {words.name(end)} better."
        elif likely[i] and not rival:
            unfounded = rows.columns["unfounded"][i] >= _TELLING
            verdict = _UNFOUNDED if unfounded else "The model expects an edit here."
        elif (
            parted[i]
            and means_same(old)
            and _estranged(release, ends, Difference(rows.difference[i]))
        ):
            verdict = "The two had the same name, and now they have different ones."
            confidence = UNDECIDED
        else:
            continue
        facts = [words.summary(node) for node in ends if release.changed[node]]
        reason = " ".join([*facts, verdict])
        yield Proposal("review", old, None, round(confidence, 4), reason, applied=False)


def _estranged(release: Release, ends: list[int], difference: Difference) -> bool:
    """Whether two labels are opposites, share no word, or have one word in place of another.

    Curators nearly always let other renames pass, such as a longer name for the same disease.
    """
    one, two = (set(utils.default_process(release.labels[end]).split()) for end in ends)
    return (
        difference == Difference.OPPOSITE or not one & two or len(one - two) == len(two - one) == 1
    )

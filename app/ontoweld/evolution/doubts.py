"""The intact correspondences that the network or the matcher sends to review."""

from collections.abc import Iterator

import numpy as np

from ontoweld.alignment.verdicts import means_same
from ontoweld.evolution.release import Release
from ontoweld.evolution.rematch import Rematch
from ontoweld.evolution.report import UNDECIDED, Proposal
from ontoweld.evolution.wording import Wording
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.arrays import Flags, Values
from ontoweld.progress import checkpoint


def doubts(
    release: Release,
    rematch: Rematch,
    words: Wording,
    touched: Values,
    threshold: float,
    wanted: Flags,
) -> Iterator[Proposal]:
    """A review for each doubted correspondence whose ends are both live, and one changed.

    `touched` and `threshold` are the network's. `wanted` are the asserted rows to look at.
    """
    ends = release.ends
    intact = ((ends >= 0) & release.is_live[ends]).all(axis=1) & release.changed[ends].any(axis=1)
    low = rematch.aligned & (rematch.probability < rematch.threshold)
    unlike = set(zip(rematch.one[low].tolist(), rematch.two[low].tolist(), strict=True))
    # An end with many partners is touched whenever it gains one, which says nothing of these.
    single = np.diff(release.partners.indptr)[ends].min(axis=1) == 1
    likelihood = touched[ends].min(axis=1) * single
    for i in np.flatnonzero(
        wanted & intact & (release.renamed[ends].any(axis=1) | (likelihood >= threshold))
    ):
        checkpoint()
        old, (one, two) = release.asserted[i], ends[i].tolist()
        if (one, two) in unlike and means_same(old) and _had_same_name(release, one, two):
            verdict = "The two had the same name, and the matcher no longer pairs them."
            confidence = max(UNDECIDED, float(likelihood[i]))
        elif likelihood[i] >= threshold:
            verdict, confidence = "The model expects an edit here.", float(likelihood[i])
        else:
            continue
        facts = [words.summary(node) for node in (one, two) if release.changed[node]]
        reason = " ".join([*facts, verdict])
        yield Proposal("review", old, None, round(confidence, 4), reason, applied=False)


def _had_same_name(release: Release, one: int, two: int) -> bool:
    names = []
    for diff, node in map(release.locate, (one, two)):
        entity = diff.old_of_node[node]
        start, stop = diff.old.name_starts[[entity, entity + 1]] if entity >= 0 else (0, 0)
        names.append(set(normalise_all(diff.old.names.text[start:stop])))
    return bool(names[0] & names[1])

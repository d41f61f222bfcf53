"""One task shown in several ways, so that the classifier cannot tell tracks apart by accident."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.names.encoding import Encoded
from ontoweld.ontology.arrays import Ints
from ontoweld.ontology.model import Link, Names
from ontoweld.training.corpus import Task


@dataclass(frozen=True)
class Variant:
    name: str
    lexicon: bool = True
    hidden: float = 0.0
    """The share of each side's partners that is hidden.

    In a partial reference every entity that can be judged has a partner, which would teach that
    the best candidate is always right. Hiding partners supplies entities known to have none.
    """
    close: bool = False
    """Also hide the entities without any candidate: much overlap, and the same look-alikes."""
    flat: bool = False
    """Names alone, as in a spreadsheet of terms."""
    homonyms: bool = False
    """Some defined entities change names, so that a shared name stands for two things."""


VARIANTS = (
    Variant("whole"),
    Variant("plain", lexicon=False),
    Variant("few hidden", lexicon=False, hidden=0.15, close=True),
    Variant("many hidden", hidden=0.3),
    Variant("most hidden", hidden=0.44),
    Variant("flat", hidden=0.2, close=True, flat=True),
    Variant("homonyms", homonyms=True),
)
WHOLE, PLAIN = VARIANTS[:2]
HOMONYM_SHARE = 0.25  # in one variant of seven: a few in a hundred, as between real ontologies


def with_homonyms(task: Task, random: np.random.Generator) -> Task:
    """The task with some targets' names passed on to others; itself if too few are defined."""
    source, target = task.source, task.target
    defined = sorted({b for a, b in task.pairs if source.definitions[a] and target.definitions[b]})
    chosen = random.permutation(defined)[: int(HOMONYM_SHARE * len(defined))]
    if len(chosen) < 2:
        return task
    owner, names = np.arange(len(target), dtype=np.int32), target.names
    owner[chosen] = np.roll(chosen, 1)
    order = np.argsort(owner[names.entity], kind="stable")
    text, language = ([column[row] for row in order] for column in (names.text, names.language))
    passed = Names(owner[names.entity][order], text, names.scope[order], language)
    renamed = set(chosen.tolist())
    lost = [pair for pair in task.pairs if pair[1] in renamed]
    return replace(
        task,
        target=replace(target, names=passed),
        pairs=[pair for pair in task.pairs if pair[1] not in renamed],
        unsure=[*task.unsure, *lost],
        wrong=[(first, int(owner[second])) for first, second in lost],
    )


def flatten(whole: Encoded) -> Encoded:
    size = len(whole.ontology)
    links = dict.fromkeys(Link, csr_array((size, size), dtype=bool))
    return replace(whole, ontology=replace(whole.ontology, links=links, definitions=[""] * size))


def hide(whole: Encoded, entities: Ints) -> Encoded:
    """These can no longer be matched, but still lend their labels to their neighbours."""
    deprecated = whole.ontology.deprecated.copy()
    deprecated[entities] = True
    hiding = replace(whole, ontology=replace(whole.ontology, deprecated=deprecated))
    _ = whole.label_vectors
    vars(hiding).update(vars(whole) | {"ontology": hiding.ontology})
    return hiding


def without_candidates(whole: Encoded, *paired: Ints) -> Ints:
    return np.setdiff1d(np.arange(len(whole.ontology)), np.concatenate(paired))

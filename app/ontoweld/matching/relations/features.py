"""A term's candidates, and what the two networks are shown of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from ontoweld.matching.differences.kinds import CONTRADICTIONS, SAME_MEANING, Difference
from ontoweld.matching.features.feature import Columns, Feature, columns
from ontoweld.matching.models.differences import no_differences
from ontoweld.matching.names.encoding import Encoded
from ontoweld.matching.relations.setting import Setting
from ontoweld.matching.relations.sparse import (
    at,
    best_columns,
    overlaps,
    row_maxima,
    shares,
    strongest,
)
from ontoweld.matching.relations.votes import Poll, Vote
from ontoweld.ontology.arrays import (
    Flags,
    Floats,
    Ints,
    crossed,
    degrees,
    entries,
    group_best,
    group_max,
    neighbours,
    row_dots,
    unit,
)

_COMPARED_NAMES, _COMPARED_WORDS, _COMPARED_CHILDREN = 4, 24, 64  # of each entity
_COMPARED_SURROUNDINGS = 8


@dataclass(frozen=True)
class Candidates:
    """Parallel arrays, sorted by term."""

    term: Ints
    entity: Ints
    features: Columns

    def take(self, rows: Ints | Flags) -> "Candidates":
        features = {name: values[rows] for name, values in self.features.items()}
        return Candidates(self.term[rows], self.entity[rows], features)


class Finder:
    """Finds and describes the candidates of some of a setting's terms at a time."""

    def __init__(self, setting: Setting) -> None:
        self._setting, self._poll = setting, Poll(setting)
        self._traits, self._agreement = list(_traits(setting)), list(_agreement(setting))
        ours, theirs = setting.wording.source, setting.wording.target
        self._labels = [setting.wording.weighted(side.of_labels) for side in (ours, theirs)]
        self._context = (setting.source.above @ ours.of_names + ours.of_names).sign()
        self._their_context = (setting.target.above @ theirs.of_names + theirs.of_names).sign()

    def __call__(self, terms: Ints) -> Candidates:
        votes = list(self._poll(terms))
        nominated = [strongest(vote.tally, vote.nominates) for vote in votes if vote.nominates]
        place, entity = entries(csr_array(sum(nominated[1:], nominated[0])).sorted_indices())
        usable = self._setting.offered[entity]
        place, entity = place[usable], entity[usable].astype(np.int64)
        features = columns(self.describe(terms, votes, place, entity))
        return Candidates(terms[place], entity, features)

    def describe(
        self, terms: Ints, votes: Sequence[Vote], place: Ints, entity: Ints
    ) -> Iterator[Feature]:
        """For pairs of a place in `terms` and a target entity."""
        for name, meaning, tally, nominates in votes:
            # Small shares still tell candidates apart.
            yield Feature(name, meaning, np.sqrt(at(tally, place, entity)))
            if nominates > 2:
                meaning = "The same for the term's best candidate."
                yield Feature(f"{name}_best", meaning, np.sqrt(row_maxima(tally))[place])
        yield from (Feature(name, meaning, each[entity]) for name, meaning, each in self._traits)
        yield from (Feature(name, text, each[terms[place]]) for name, text, each in self._agreement)
        yield from _kinship(self._setting, terms[place], entity)
        yield from _cosines(self._setting, terms[place], entity)
        yield from self._words(terms[place], entity)

    def _words(self, term: Ints, entity: Ints) -> Iterator[Feature]:
        ours, theirs = self._setting.wording.source, self._setting.wording.target
        meaning = (
            "The share of its label that the term's names have, and with their parents' names."
        )
        yield Feature("has", meaning, overlaps(self._labels[1], entity, ours.of_names, term))
        yield Feature("has_above", meaning, overlaps(self._labels[1], entity, self._context, term))
        meaning = "The same from the other side."
        yield Feature("had", meaning, overlaps(self._labels[0], term, theirs.of_names, entity))
        above = overlaps(self._labels[0], term, self._their_context, entity)
        yield Feature("had_above", meaning, above)
        meaning = "Whether the head of one's label is a head, or any word, of the other's names."
        for name, bags in (("heads", ours.heads), ("words", ours.of_names)):
            yield Feature(
                f"head_in_{name}", meaning, overlaps(theirs.label_heads, entity, bags, term)
            )
        yield Feature(
            "own_head", meaning, overlaps(ours.label_heads, term, theirs.of_names, entity)
        )
        meaning = "How many words the term's label has."
        yield Feature("term_words", meaning, np.log1p(degrees(ours.of_labels))[term])


def _traits(setting: Setting) -> Iterator[Feature]:
    """For each target entity, what makes it a likely parent whatever the term."""
    theirs, matched = setting.theirs, setting.matched.sum(0).clip(0, 1)
    children, meaning = degrees(theirs.children), "How many of these the candidate has."
    for name, counts in (
        ("child_count", children),
        ("descendant_count", theirs.ancestors.sum(0)),
        ("ancestor_count", degrees(theirs.ancestors)),
        ("part_count", degrees(theirs.parts)),
        ("label_words", degrees(setting.wording.target.of_labels)),
    ):
        yield Feature(name, meaning, np.log1p(counts, dtype=np.float32))
    yield Feature("is_leaf", "It has no children.", children == 0)
    yield Feature("is_matched", "It has an equivalent.", matched)
    meaning = "The share of its children that are leaves, and that have an equivalent."
    each = shares(theirs.children)
    yield Feature("leaves", meaning, each @ (children == 0).astype(np.float32))
    yield Feature("matched_children", meaning, each @ matched)
    meaning = "The share of its children that have the same head word as it has."
    heads = setting.wording.target.label_heads
    yield Feature("names_children", meaning, (each @ heads).multiply(heads).sum(1))


def _agreement(setting: Setting) -> Iterator[Feature]:
    """For each source entity, how well its place in the hierarchy carries over to the target's."""
    ours, theirs, matched = setting.ours, setting.theirs, setting.matched
    term, entity = entries(matched)
    child, parent = entries(ours.parents[term] @ matched)
    meaning = (
        "Of matched terms with a matched parent, the share whose partner is directly, or anywhere,"
        " under the parent's: in the whole task, and under the term's ancestors."
    )
    for name, links in (("direct", theirs.parents), ("any", theirs.ancestors)):
        agrees = at(links, entity[child], parent)
        overall = (agrees.sum() + 1) / (len(agrees) + 2) * bool(len(term))
        yield Feature(f"agree_{name}", meaning, np.full(setting.shape[0], overall, np.float32))
        counts = (np.bincount(term[child], each, setting.shape[0]) for each in (agrees, None))
        good, total = (ours.nearness @ (each @ ours.nearness.power(3)) for each in counts)
        yield Feature(f"agree_{name}_here", meaning, (good + overall) / (total + 1))


def _kinship(setting: Setting, term: Ints, entity: Ints) -> Iterator[Feature]:
    """Whether the candidate's ancestors are matched with the term's."""
    ours, theirs = setting.ours, setting.theirs
    terms, place = np.unique(term, return_inverse=True)
    partners = ours.nearness[terms] @ setting.matched
    meaning = "How near an ancestor of the term is matched with an ancestor of the candidate."
    yield Feature("below_partner", meaning, overlaps(partners, place, theirs.ancestors, entity))
    meaning = "The share of its matched ancestors whose partners are not above the term."
    matched = theirs.nearness.multiply(setting.matched.sum(0).clip(0, 1))
    matched = shares(csr_array(matched), prior=0.1)
    agreeing = overlaps(matched, entity, partners.sign(), place)
    yield Feature("elsewhere", meaning, matched.sum(1)[entity] - agreeing)
    meaning = "It is part of the partner of the term's whole, or of its parent."
    partners = setting.source.above[terms] @ setting.matched
    yield Feature("same_whole", meaning, overlaps(theirs.wholes, entity, partners, place))
    meaning = "How near one of the term's wholes or ancestors is matched with one of its own."
    partners = strongest(ours.surroundings[terms] @ setting.matched, _COMPARED_SURROUNDINGS)
    shared = overlaps(partners, place, theirs.surroundings, entity)
    yield Feature("same_surroundings", meaning, np.sqrt(shared))
    meaning = "How many of these the term has."
    for name in ("parents", "children", "wholes"):
        links = getattr(ours, name)
        yield Feature(f"term_{name}", meaning, np.log1p(degrees(links))[term])


def _cosines(setting: Setting, term: Ints, entity: Ints) -> Iterator[Feature]:
    meaning = "The cosine of these two: the term's, and the candidate's."
    (terms, rows1), (entities, rows2) = (np.unique(e, return_inverse=True) for e in (term, entity))
    ours, theirs = _vectors(setting.source, terms), _vectors(setting.target, entities)
    for first, second in (
        ("label", "label"), ("mean", "mean"), ("mean", "child"), ("mean", "parent"),
        ("parent", "mean"), ("parent", "parent"), ("superclass", "superclass"),
        ("sibling", "child"), ("child", "child"), ("definition", "mean"),
        ("definition", "definition"),
    ):  # fmt: skip
        cosines = row_dots(ours[first], rows1, theirs[second], rows2)
        yield Feature(f"{first}_{second}", meaning, cosines)


def _vectors(side: Encoded, entities: Ints) -> dict[str, Floats]:
    return {
        "label": side.label_vectors[entities],
        "mean": side.mean_vectors(entities),
        "parent": side.parent_vectors(entities),
        "child": side.child_vectors(entities),
        "sibling": side.sibling_vectors(entities),
        "superclass": side.superclass_vectors[entities],
        "definition": side.definition_vectors[entities],
    }


def best_names(setting: Setting, term: Ints, entity: Ints) -> tuple[Ints, Ints]:
    """For each pair, its two nearest entries, preferring a second that is within the first."""
    one, two = setting.source, setting.target
    pair, rows1, rows2 = crossed(
        one.entries.starts, term, two.entries.starts, entity, _COMPARED_NAMES
    )
    fit = _name_cosines(setting, rows1, rows2) + setting.wording.covered(rows1, rows2)[1] / 2
    best = group_best(pair, fit - one.discounts[rows1] - two.discounts[rows2], len(term))
    return rows1[best], rows2[best]


def _name_cosines(setting: Setting, rows1: Ints, rows2: Ints) -> Floats:
    one, two = setting.source, setting.target
    names1, names2 = one.entries.name[rows1], two.entries.name[rows2]
    return row_dots(one.name_vectors, names1, two.name_vectors, names2)


def name_differences(setting: Setting, rows1: Ints, rows2: Ints) -> Floats:
    """For pairs of entries, the probability of each `Difference`."""
    if not (model := setting.matcher.differences):
        return no_differences(len(rows1))
    return model(setting.vocabulary, rows1, rows2, setting.lexicons)


def name_features(setting: Setting, rows1: Ints, rows2: Ints, kinds: Floats) -> Iterator[Feature]:
    """Of the `best_names`, and their `name_differences`."""
    wording = setting.wording
    yield Feature(
        "best_cosine", "The cosine of the best names.", _name_cosines(setting, rows1, rows2)
    )
    had, has = wording.covered(rows1, rows2)
    meaning = "The share of each of these names that the other has."
    yield Feature("best_has", meaning, has)
    yield Feature("best_had", meaning, had)
    same_head = wording.source.head[rows1] == wording.target.head[rows2]
    yield Feature("best_head", "They have the same head word.", same_head)
    ends = (setting.source.entries, rows1), (setting.target.entries, rows2)
    labels = [rows == names.starts[names.entity[rows]] for names, rows in ends]
    yield Feature("best_labels", "How many of them are labels.", np.sum(labels, 0))
    words1, words2 = (degrees(side.of_entries) for side in (wording.source, wording.target))
    longer = np.sign(words1[rows1] - words2[rows2])
    yield Feature("longer", "Which of them has more words.", longer)
    meaning = "The probability of this kind of difference between them."
    for name, group in (
        ("same_meaning", SAME_MEANING[1:]),
        ("contradiction", CONTRADICTIONS),
        ("sibling", [Difference.SIBLING]),
        ("reversed", [Difference.REVERSED]),
        ("new_head", [Difference.RELATED]),
    ):
        yield Feature(name, meaning, kinds[:, group].sum(1))
    meaning = "The probability that the term's name adds a modifier, and that the candidate's does."
    yield Feature("adds_modifier", meaning, kinds[:, Difference.NARROWER] * (longer > 0))
    yield Feature("lacks_modifier", meaning, kinds[:, Difference.NARROWER] * (longer <= 0))


def word_features(setting: Setting, term: Ints, entity: Ints, rows2: Ints) -> Iterator[Feature]:
    """How nearly the term's surroundings have each word of the candidate's best name."""
    wording, vectors = setting.wording, unit(setting.vocabulary.vectors)
    terms, place = np.unique(term, return_inverse=True)
    ours, wanted = wording.source, wording.weighted(wording.target.of_entries[rows2])
    pair, word = entries(wanted)
    is_head = word == wording.target.head[rows2][pair]
    own = ours.of_names[terms]
    near = 2 * own + setting.source.above[terms] @ ours.of_labels
    wide = near + setting.ours.surroundings[terms] @ ours.of_labels
    meaning = (
        "The cosine of its words with the nearest word of the term, of that and its parents, and of"
        " all above it: the mean, the lowest, and the head's."
    )
    for name, bags in (("own", own), ("near", near), ("wide", wide)):
        asked, other = neighbours(strongest(bags, _COMPARED_WORDS), place[pair])
        best = group_max(asked, row_dots(vectors, word[asked], vectors, other), len(word))
        yield Feature(f"{name}_mean", meaning, np.bincount(pair, best * wanted.data, len(term)))
        yield Feature(f"{name}_lowest", meaning, 1 - group_max(pair, 1 - best, len(term)))
        yield Feature(f"{name}_head_word", meaning, group_max(pair, best * is_head, len(term)))


def family_features(setting: Setting, term: Ints, entity: Ints) -> Iterator[Feature]:
    """How the term would fit in among the candidate's children, and beside its partner."""
    pair, child = neighbours(setting.theirs.children, entity, _COMPARED_CHILDREN)
    (terms, rows1), (children, rows2) = (np.unique(e, return_inverse=True) for e in (term, child))
    means = setting.source.mean_vectors(terms), setting.target.mean_vectors(children)
    cosines = row_dots(means[0], rows1[pair], means[1], rows2)
    meaning = (
        "The cosine with the nearest of the candidate's children, and with the second nearest."
    )
    yield Feature("nearest_child", meaning, best := group_max(pair, cosines, len(term)))
    yield Feature(
        "next_child", meaning, group_max(pair, cosines * (cosines < best[pair]), len(term))
    )
    ours, theirs = setting.wording.source, setting.wording.target
    had = overlaps(setting.wording.weighted(ours.of_labels), term[pair], theirs.of_names, child)
    has = overlaps(setting.wording.weighted(theirs.of_labels), child, ours.of_names, term[pair])
    same_head = overlaps(theirs.label_heads, child, ours.heads, term[pair])
    meaning = "The words in common with the likest child: of all, and of those with its head word."
    yield Feature("child_words", meaning, group_max(pair, (had + has) / 2, len(term)))
    yield Feature("headed_child", meaning, group_max(pair, same_head * (had + has) / 2, len(term)))
    meaning = "The share of the term's words that the average child has, and of its head word."
    count = np.bincount(pair, minlength=len(term)).clip(1)
    yield Feature("children_words", meaning, np.bincount(pair, had, len(term)) / count)
    yield Feature("children_heads", meaning, np.bincount(pair, same_head, len(term)) / count)
    partner, above = best_columns(csr_array(setting.matched.T)), setting.source.above
    is_sibling = (partner[child] >= 0) & (overlaps(above, term[pair], above, partner[child]) > 0)
    meaning = "How many of its children are matched with the term's siblings, and with other terms."
    for name, flags in (("sibling", is_sibling), ("stranger", (partner[child] >= 0) & ~is_sibling)):
        yield Feature(f"{name}_children", meaning, np.log1p(np.bincount(pair, flags, len(term))))
    is_sibling = (partner[entity] >= 0) & (overlaps(above, term, above, partner[entity]) > 0)
    yield Feature("matches_sibling", "It is matched with a sibling of the term.", is_sibling)


def rival_features(setting: Setting, found: Candidates, chances: Floats) -> Iterator[Feature]:
    """What the first network thought of the term's other candidates. `chances` are by `Outcome`."""
    size = len(found.term)
    _, starts, term = np.unique(found.term, return_index=True, return_inverse=True)
    starts, rows = np.append(starts, size), np.arange(size)
    lower, _, upper = crossed(np.arange(size + 1), rows, starts, term, size)
    nested = setting.theirs.is_under(found.entity[lower], found.entity[upper])
    lower, upper = lower[nested], upper[nested]
    _, nearest, higher, narrower, same = chances.T
    for name, values in (
        ("nearest", nearest), ("broader", nearest + higher), ("narrower", narrower), ("same", same),
    ):  # fmt: skip
        meaning = f"The first network's `{name}`: its own, the best, and those below and above it."
        yield Feature(f"first_{name}", meaning, np.sqrt(values))
        yield Feature(f"best_{name}", meaning, group_max(term, values, len(starts))[term])
        yield Feature(f"{name}_below", meaning, group_max(upper, values[lower], size))
        yield Feature(f"{name}_above", meaning, group_max(lower, values[upper], size))
    meaning = "The sum of `nearest` over the candidates below it, and over all."
    yield Feature("sum_below", meaning, np.bincount(upper, nearest[lower], size))
    yield Feature("sum", meaning, np.bincount(term, nearest)[term])
    meaning = "The lowest `broader` of the candidates above it."
    yield Feature("doubt_above", meaning, group_max(lower, 1 - (nearest + higher)[upper], size))

"""From a matching task to a made-up release: an excerpt, an alignment, and edits of both."""

from collections import defaultdict
from collections.abc import Iterable
from math import exp, log
from random import Random

from ontoweld.alignment.model import Alignment, Correspondence
from ontoweld.evolution.history import Contents
from ontoweld.ontology.model import Ontology
from ontoweld.training.changes.generated.drafts import Draft, Side, excerpt, nearest, ontology_of
from ontoweld.training.changes.generated.edits import Curators, Editor, Partners
from ontoweld.training.changes.generated.related import Rule, with_categories
from ontoweld.training.corpus import Task

# Each release draws its own rates from these ranges, evenly on a log scale. They are wide, so that
# a network has to read an alignment's ways from its features, and cannot learn one set of odds.
_PAIRS = 80, 700
_UNMAPPED_PER_PAIR = 0.15, 3.0
_SHARES = {
    Editor.add: (0.005, 0.12),
    Editor.split: (0.0005, 0.006),
    Editor.narrow: (0.0005, 0.006),
    Editor.rename: (0.003, 0.1),
    Editor.relink: (0.005, 0.1),
    Editor.move: (0.005, 0.3),
    Editor.reword: (0.005, 0.3),
    Editor.restyle: (0.02, 0.4),
}
_RETIRED = 0.001, 0.02
_IMPORTED = 0.05, 0.8
_BACKLOG = 0.005, 0.15
_RELATED = 0.35  # the share of alignments that link related things, and not equivalent ones
_UNCHANGED_SIDE = 0.35  # the share of releases in which only one of the ontologies is new


def make_release(task: Task, random: Random) -> tuple[Contents, Contents]:
    """The snapshots before and after a made-up release of parts of the task's ontologies."""
    drafts, pairs = _excerpts(task, random)
    equivalences = random.random() > _RELATED
    if not equivalences:
        drafts[0] = with_categories(drafts[0], random)
    sides = [Side(name, dict(d), dict(d)) for name, d in zip(("s", "t"), drafts, strict=True)]
    rule = None if equivalences else Rule(drafts[0], drafts[1], random)
    before = rule.apply(drafts[0]) if rule else _partners(pairs)
    after = _partners(_pairs(before))
    _leave_backlog(sides[0], before, after, random)

    unchanged = random.randrange(2) if random.random() < _UNCHANGED_SIDE else None
    for place, side in enumerate(sides):
        if place != unchanged:
            curators = _curators(equivalences, random)
            _edit(Editor(side, drafts[1 - place], before, after, curators, equivalences, random))
        if rule and place == 0:
            rule.follow(side, drafts[0], before, after)
        before, after = (_partners((b, a) for a, b in _pairs(each)) for each in (before, after))

    iris = [side.iris() for side in sides]

    def contents(versions: list[Draft], partners: Partners) -> Contents:
        source, target = map(ontology_of, versions, iris)
        rows = [
            Correspondence(iris[0][a], iris[1][b])
            for a, b in _pairs(partners)
            if a in versions[0] and b in versions[1]
        ]
        return Contents(source, target, Alignment(rows))

    return contents([s.old for s in sides], before), contents([s.new for s in sides], after)


def _between(limits: tuple[float, float], random: Random) -> float:
    return exp(random.uniform(*map(log, limits)))


def _partners(pairs: Iterable[tuple[int, int]]) -> Partners:
    partners = defaultdict(set)
    for one, other in pairs:
        partners[one].add(other)
    return dict(partners)


def _pairs(partners: Partners) -> list[tuple[int, int]]:
    return sorted((one, other) for one, others in partners.items() for other in others)


def _excerpts(task: Task, random: Random) -> tuple[list[Draft], list[tuple[int, int]]]:
    """Some of the task's pairs, and from each side their ends and unmapped entities near them."""
    pairs = random.sample(task.pairs, min(len(task.pairs), round(_between(_PAIRS, random))))

    def draft(ontology: Ontology, ends: set[int]) -> Draft:
        count = round(len(pairs) * _between(_UNMAPPED_PER_PAIR, random))
        entities = nearest(ontology, ends, count, random)
        return excerpt(ontology, entities, random.random() < 0.6, random.random() < 0.7)

    drafts = [
        draft(ontology, {pair[place] for pair in pairs})
        for place, ontology in enumerate((task.source, task.target))
    ]
    pairs = [(a, b) for a, b in task.pairs if a in drafts[0] and b in drafts[1]]
    return (drafts, pairs) if random.random() < 0.5 else (drafts[::-1], [p[::-1] for p in pairs])


def _leave_backlog(side: Side, before: Partners, after: Partners, random: Random) -> None:
    """Take pairs out of the old alignment. Only some releases catch up on most of them."""
    backlog = random.sample(sorted(before), int(len(before) * _between(_BACKLOG, random)))
    recent = random.random() < 0.5
    caught_up = random.uniform(0.5, 1) if random.random() < 0.3 else random.uniform(0, 0.15)
    side.late += backlog * recent
    for number in backlog:
        del before[number]
        if random.random() > caught_up:
            del after[number]


def _curators(equivalences: bool, random: Random) -> Curators:
    return Curators(
        diligence=random.uniform(0.3, 1) ** 0.5,
        tidiness=random.uniform(0.5, 1) ** 0.3,
        attention=_between((0.002, 0.03) if equivalences else (0.02, 0.4), random),
    )


def _edit(editor: Editor) -> None:
    random = editor.random
    for mapped in (True, False):
        editor.retire(_between(_RETIRED, random), mapped)
    for edit, limits in _SHARES.items():
        edit(editor, _between(limits, random))
    for number in editor.take(editor.curators.attention / 5):
        editor.revise(number)
    if random.random() < 0.15:
        editor.take_in(_between(_IMPORTED, random))

from random import Random

import numpy as np
import pytest

from ontoweld.errors import ParseError
from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.differences.substitutions import Seen, affix_change
from ontoweld.matching.names.signatures import stem_hashes, substitution
from ontoweld.ontology.builder import Builder
from ontoweld.training.corpus import Corpus, Task
from ontoweld.training.holdout import Holdout, reporting_pairs
from ontoweld.training.name_pairs import NamePair, labelled_pairs
from ontoweld.training.near_misses import near_miss_tasks
from ontoweld.training.substitutions import in_labelled, in_vocabularies, subtract, tally
from ontoweld.training.thesaurus import Thesaurus
from ontoweld.training.variants import with_homonyms
from ontoweld.training.written import written_tasks
from tests.training.samples import corpus


def counts(table, one, other):
    key = substitution(stem_hashes([one]), stem_hashes([other]))
    return dict(zip(Seen, np.expm1(table(key)[0]).round().tolist(), strict=True))


def test_every_file_of_labelled_pairs_reads():
    domains = labelled_pairs(Holdout())
    assert sum(map(len, domains.values())) > 10_000
    assert (
        NamePair(Difference.SIBLING, "stud", "strut", "fastener")
        in domains["mechanical-engineering"]
    )


def test_a_broken_row_is_named(tmp_path):
    (tmp_path / "tools.tsv").write_text("## tool\nalike\tawl\tbradawl\n")
    with pytest.raises(ParseError, match="line 2"):
        labelled_pairs(Holdout(), tmp_path)


def test_no_probe_is_among_the_labelled_pairs(tmp_path):
    probes = "same\tkind\tparent\tone\ttwo\nno\tsibling\tpart\tStruts\tstud@en\n"
    (corpus(tmp_path) / "probes.tsv").write_text(probes)
    kept = labelled_pairs(reporting_pairs(Corpus(tmp_path)))["mechanical-engineering"]
    assert ("stud", "strut") not in [pair[1:3] for pair in kept]
    assert ("rivet", "rivnut") in [pair[1:3] for pair in kept]


def test_substitutions_are_counted_within_and_between_concepts():
    concepts = [["renal cyst", "kidney cyst"], ["renal vein", "kidney vein"]]
    concepts += [["hepatic cyst"], ["hepatic vein"]]
    thesaurus = Thesaurus("organs", concepts, [[], [0], [0], [0]])
    table = tally([in_vocabularies([thesaurus], Holdout())])
    assert counts(table, "renal", "kidney")[Seen.SYNONYMS] == 2
    assert counts(table, "renal", "hepatic") == dict.fromkeys(Seen, 0) | {Seen.CONCEPTS: 2}


def test_a_reported_pair_of_labels_is_not_counted():
    labels = [[f"{way} {what}"] for way in ("high", "low") for what in ("tide", "gear", "noon")]
    holdout = Holdout()
    holdout.add(["high tide"], ["low tide"])
    table = tally([in_vocabularies([Thesaurus("any", labels, [[0]] * 6)], holdout)])
    assert counts(table, "high", "low")[Seen.CONCEPTS] == 2


def test_a_domains_own_counts_can_be_taken_out_again():
    own = in_labelled([NamePair(Difference.OPPOSITE, "unlined coat", "lined coat")])
    table = tally([own, own])
    assert table(np.array([affix_change("unpaved", "paved")]))[0, Seen.OPPOSITES] > 0
    assert counts(table, "lined", "unlined")[Seen.OPPOSITES] == 2
    assert counts(subtract(table, own), "lined", "unlined")[Seen.OPPOSITES] == 1


def test_a_near_miss_is_never_among_its_tasks_right_pairs():
    given = labelled_pairs(Holdout())["education"]
    wrong = {frozenset(pair[1:3]) for pair in given if not pair.kind.keeps_meaning}
    forms = {frozenset(pair[1:3]) for pair in given if pair.kind == Difference.FORM}
    right = {
        frozenset((task.source.labels[a], task.target.labels[b]))
        for task in near_miss_tasks("education", given, Random(0))
        for a, b in task.pairs
    }
    assert not right & wrong
    assert len(right & forms) > 0.9 * len(forms)


def test_a_planted_homonym_is_wrong():
    sides = [Builder(), Builder()]
    for builder in sides:
        for name in "abcdefgh":
            builder.entity(f"x:{name}", name, definition=f"About {name}.")
    task = Task("t", "t", *(side.build() for side in sides), [(n, n) for n in range(8)], False)
    planted = with_homonyms(task, np.random.default_rng(0))
    assert (len(planted.pairs), len(planted.wrong)) == (6, 2)
    for first, second in planted.wrong:
        assert planted.source.labels[first] == planted.target.labels[second]
        assert planted.source.definitions[first] != planted.target.definitions[second]


def test_a_doubtful_pair_of_a_written_case_counts_neither_way(tmp_path):
    lines = ["# Inns.", "? inn:Client hotel:Visitor", "## hotel", "c Guest =1", "c Visitor"]
    (tmp_path / "inns.txt").write_text("\n".join([*lines, "## inn", "c Client", "c Lodger =1"]))
    (task,) = written_tasks(tmp_path)
    assert (task.pairs, task.unsure) == ([(0, 1)], [(1, 0)])

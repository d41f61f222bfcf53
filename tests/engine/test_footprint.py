"""What a request is said to need, and how early. No memory is measured."""

import gzip

import pytest

from ontoweld.engine.core import Engine
from ontoweld.engine.operations import ANNOTATE, CHANGES, CONVERT, MATCH, REVIEW
from ontoweld.engine.reading import Reader
from ontoweld.engine.request import Request
from ontoweld.errors import LimitError
from ontoweld.io.documents import Document
from ontoweld.io.fetch import Fetcher
from ontoweld.options import Options
from ontoweld.progress import Run
from ontoweld.settings import Settings

MIB = 1 << 20


class Memory:
    def __init__(self, most=1 << 40):
        self.most, self.needs = most, []

    def need(self, size, *, final=False):
        self.needs.append((size, final))
        if size > self.most:
            raise LimitError("too large")


def classes(count):
    line = "<urn:c{0}> a <http://www.w3.org/2002/07/owl#Class> .\n"
    return "".join(map(line.format, range(count))).encode()


def read(memory, operation=MATCH, options=None, engine=None, **files):
    """Read the request's files, without working on them."""
    engine = engine or Engine(Settings())
    inputs = [(field, Document(field, content)) for field, content in files.items()]
    request, run = Request(operation, inputs, options or Options()), Run()
    run.memory = memory
    with run:
        reader = Reader(engine, request, Fetcher(engine.settings))
        for field in files:
            (reader.alignment if field == "alignment" else reader.ontologies)(field)
    return memory.needs[-1][0]


def test_the_need_is_final_only_once_every_input_is_read():
    read(memory := Memory(), source=classes(10), target=classes(20))
    assert [final for _, final in memory.needs] == [False] * (len(memory.needs) - 1) + [True]


def test_terms_need_memory_by_their_number_and_a_cached_vocabulary_none():
    def final_need(terms):
        inputs = [
            ("source", Document("source", terms)),
            ("target", Document("target", classes(900))),
        ]
        run = Run()
        run.memory = memory = Memory()
        with run:
            engine.run(Request(ANNOTATE, inputs))
        size, final = memory.needs[-1]
        assert final
        return size

    with Engine(Settings()) as engine:
        cold, warm, longer = map(final_need, (b"c1", b"c1", b"c1\nc2\nc3"))
    assert 8 * MIB < warm < longer < 10 * MIB < cold


def test_compression_and_the_cache_make_no_difference():
    plain, engine = {"source": classes(3000), "target": classes(2000)}, Engine(Settings())
    packed = {field: gzip.compress(content) for field, content in plain.items()}
    needs = {read(Memory(), engine=engine, **files) for files in (plain, packed, plain)}
    assert (len(needs), engine.cache.hits) == (1, 2)
    assert 60 * MIB < needs.pop() < 100 * MIB


def test_candidates_and_details_need_more():
    files = {"source": classes(100), "target": classes(101)}
    plain, detailed, few, many = (
        read(Memory(), options=Options(**options), **files)
        for options in ({}, {"details": True}, {"top_k": 1}, {"top_k": 20})
    )
    assert plain < detailed < few < many


def test_an_ontology_that_is_not_matched_needs_less():
    small, large, rows = classes(1), classes(5000), b"urn:c0\turn:c0\n"
    matched = read(Memory(), source=large, target=small)
    assert read(Memory(), source=small, target=small, backgroundOntology=large) < matched / 2
    old = {"source": large, "target": small, "alignment": rows}
    assert read(Memory(), CHANGES, **old, newSource=small) < matched / 2
    assert read(Memory(), CHANGES, **old, newTarget=small) > matched


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_too_many_entities_for_the_memory_end_the_reading_early(pack):
    """The broken end is not reached, though there is memory enough to read that far."""
    source = pack(classes(30_000) + b"not Turtle")
    with pytest.raises(LimitError, match="too large"):
        read(Memory(40 * MIB), source=source, target=classes(1))


def test_a_table_is_refused_before_it_is_split_into_cells():
    table = b"id,label\n" + b"".join(b"X:%d,part %d\n" % (n, n) for n in range(200_000))
    with pytest.raises(LimitError, match="too large"):
        read(memory := Memory(20 * MIB), source=table, target=classes(1))
    assert memory.needs[-1][0] < 24 * MIB


def test_a_set_of_disjoint_classes_is_counted_before_its_pairs_are_spelt_out(monkeypatch):
    members = " ".join(f"<urn:c{n}>" for n in range(1000))
    owl = "http://www.w3.org/2002/07/owl#"
    axiom = f"[] a <{owl}AllDisjointClasses> ; <{owl}members> ({members}) .".encode()
    monkeypatch.delattr("numpy.triu_indices")
    with pytest.raises(LimitError, match="too large"):
        read(Memory(50 * MIB), source=classes(1000) + axiom, target=classes(1))


def test_an_alignment_is_refused_before_it_is_expanded_whole():
    rows = gzip.compress(b"".join(b"urn:a%d\turn:b%d\n" % (n, n) for n in range(200_000)))
    with pytest.raises(LimitError, match="too large"):
        read(memory := Memory(20 * MIB), CONVERT, alignment=rows)
    assert memory.needs[-1][0] < 30 * MIB


def test_a_review_from_the_cache_counts_what_it_works_on():
    files = {"source": classes(5000), "target": classes(1), "result": b'{"correspondences": []}'}
    engine, run = Engine(Settings()), Run()
    basis = engine.run(Request(REVIEW, [(f, Document(f, c)) for f, c in files.items()])).basis
    run.memory = Memory(10 * MIB)
    with run, pytest.raises(LimitError, match="too large"):
        engine.run(Request(REVIEW, [("basis", Document("basis", basis.encode()))]))
    # Otherwise it would come back for twice as much, and might push its own basis out of the cache.
    assert run.memory.needs[-1][1] is True

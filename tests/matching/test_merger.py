from ontoweld.matching.decide.merger import Merger
from ontoweld.ontology.model import Kind, Link
from tests.matching.samples import classes


def adder(source, target):
    source, target = source.build(), target.build()
    merger = Merger(source, target)

    def add(one, other):
        """The unsatisfiable class, and the source's end of the pair that shares the blame."""
        harm = merger.add(source.index["s:" + one], target.index["t:" + other])
        return harm and (harm.unsatisfiable, source.labels[harm.other[0]])

    return add


def zoo():
    source = classes("s:", {"fish": "", "mammal": "", "whale": "mammal"}, [("fish", "mammal")])
    return adder(source, classes("t:", {"fish": "", "whale": "fish", "orca": ""}))


def test_a_pair_that_puts_a_class_under_two_disjoint_ones_is_refused():
    add = zoo()
    assert add("fish", "fish") is None
    assert add("whale", "whale") == ("whale", "fish")


def test_the_harm_is_seen_when_it_comes_from_above():
    add = zoo()
    assert add("whale", "whale") is None
    assert add("fish", "fish") == ("whale", "whale")


def test_a_refused_pair_leaves_no_trace():
    add = zoo()
    add("fish", "fish")
    add("whale", "whale")
    assert add("whale", "orca") is None


def test_a_class_that_was_unsatisfiable_already_blocks_nothing():
    source = classes("s:", {"a": "", "b": "", "broken": "a b"}, [("a", "b")])
    add = adder(source, classes("t:", {"a": "", "c": ""}, [("a", "c")]))
    assert add("a", "a") is None


def test_a_class_that_was_unsatisfiable_already_may_have_a_partner_and_harms_nothing_through_it():
    source = classes("s:", {"a": "", "b": "", "broken": "a b", "leaf": "a"}, [("a", "b")])
    add = adder(source, classes("t:", {"broken": "", "leaf": "broken"}))
    assert add("broken", "broken") is None
    assert add("leaf", "leaf") is None


def test_a_pair_that_is_taken_out_again_no_longer_stands_in_the_way():
    source = classes("s:", {"fish": "", "mammal": "", "whale": "mammal"}, [("fish", "mammal")])
    source, target = source.build(), classes("t:", {"fish": "", "whale": "fish"}).build()
    fish, whale = ((source.index["s:" + n], target.index["t:" + n]) for n in ("fish", "whale"))
    merger = Merger(source, target)
    merger.add(*fish)
    merger.remove([fish])
    assert merger.add(*whale) is None
    assert merger.add(*fish) == ("whale", (whale,))


def test_properties_with_disjoint_domains_cannot_be_equal():
    source = classes("s:", {"ship": "", "person": ""}, [("ship", "person")])
    target = classes("t:", {"person": ""})
    for builder, prefix, domain in ((source, "s:", "ship"), (target, "t:", "person")):
        builder.entity(prefix + "name", "name", kind=Kind.DATA_PROPERTY)
        builder.link(Link.DOMAIN, prefix + "name", prefix + domain)
    add = adder(source, target)
    assert add("person", "person") is None
    assert add("name", "name") == ("name", "person")


def test_cycles_and_very_deep_hierarchies_are_followed():
    chain = {f"c{n}": f"c{n - 1}" for n in range(1, 5000)} | {"c0": "c1", "other": ""}
    add = adder(classes("s:", chain, [("c0", "other")]), classes("t:", {"top": "", "leaf": "top"}))
    assert add("other", "top") is None
    assert add("c4999", "leaf") == ("leaf", "other")


def test_a_class_that_forced_pairs_made_unsatisfiable_harms_its_partner_until_they_are_removed():
    source = classes("s:", {"fish": "", "mammal": "", "whale": "mammal"}, [("fish", "mammal")])
    target = classes("t:", {"fish": "", "whale": "fish", "orca": ""})
    source, target = source.build(), target.build()
    fish, whale = ((source.index["s:" + n], target.index["t:" + n]) for n in ("fish", "whale"))
    orca = source.index["s:whale"], target.index["t:orca"]
    merger = Merger(source, target)
    merger.add(*fish)
    assert merger.add(*whale, force=True) == ("whale", (fish,))
    assert merger.add(*orca).unsatisfiable == "orca"
    merger.remove([fish])
    assert merger.add(*orca) is None

"""Small vocabularies, and ranking terms against them."""

from typing import NamedTuple

from ontoweld.annotation.annotator import Annotator
from ontoweld.annotation.index import build_index
from ontoweld.annotation.ranking import rank
from ontoweld.annotation.target import Target
from ontoweld.matching import encode
from ontoweld.ontology.builder import Builder
from ontoweld.options import Options

NAMES = [
    "fever|pyrexia", "smoker", "cough", "fracture", "femur fracture", "abdominal pain", "migraine",
    "migraine with aura", "myocardial infarction|heart attack", "diabetes mellitus|diabetes",
    "type 2 diabetes mellitus", "hypertension", "hypotension", "hyperkalemic paralysis", "sodium",
    "serum creatinine", "body weight", "body temperature", "chronic obstructive pulmonary disease",
    "Hodgkin lymphoma", "non-Hodgkin lymphoma", "vitamin B12", "vitamin D", "employed",
    "46,XY gonadal dysgenesis", "3D printing", "truck driver", "software developer", "Koch/Köchin",
    "Maschinenbauingenieur/Maschinenbauingenieurin", "taxi driver", "ship engineer",
]  # fmt: skip


class Row(NamedTuple):
    label: str
    confidence: float
    name: str
    difference: str


def listed(names=NAMES):
    """A builder with an entity for each item: its label, and synonyms after bars."""
    builder = Builder()
    for number, item in enumerate(names):
        label, *synonyms = item.split("|")
        builder.entity(f"x:{number:04}", label, synonyms=synonyms)
    return builder


class Vocabulary:
    def __init__(self, builder, matcher):
        self.matcher, self.annotator = matcher, Annotator.load(matcher.encoder.worker)
        self.index = build_index(encode(builder.build(), matcher), matcher)
        self.labels = self.index.ontology.labels

    def rank(self, terms, rejected=(), background=(), options=None):
        """Each term's rows. A term is a string, or a list of its names."""
        names = [[term] if isinstance(term, str) else term for term in terms]
        options = options or Options()
        target = Target.from_options(self.index, self.matcher, options, background)
        found = rank(names, target, self.annotator, options, rejected)
        rows = [[] for _ in terms]
        columns = found.term, found.entity, found.confidence, found.name, found.difference
        for term, entity, *rest in zip(*columns, strict=True):
            rows[term].append(Row(self.labels[entity], *rest))
        return rows

    def best(self, term, **options):
        return self.rank([term], options=Options(**options))[0][0]

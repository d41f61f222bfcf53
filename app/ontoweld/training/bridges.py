"""Further matching tasks, made from the corpus's cross-references and curated mappings."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product

from ontoweld.alignment.model import Correspondence
from ontoweld.matching.decide.pairs import Pair
from ontoweld.matching.names.normalise import normalise_all
from ontoweld.ontology.model import Ontology
from ontoweld.training.corpus import Corpus, Task

# A track's name, and its pairs of ontologies. Pairs that the corpus lacks are skipped.
BRIDGED = {
    "species": [("zfa", "xao"), ("emapa", "bto"), ("ehdaa2", "zfa"), ("xao", "bto"), ("zfa", "cl")],
    "rare-diseases": [("ordo", "ncit")],
    "web": [("dbpedia", "schemaorg"), ("dbpedia", "kbpedia"), ("schemaorg", "kbpedia")],
}

_CODE = re.compile(r"[a-z0-9]+_c?\d+$")


def is_equivalence(row: Correspondence) -> bool:
    return row.relation == "=" or (row.predicate or "").endswith("crossSpeciesExactMatch")


def _identity(iri: str) -> str:
    """One spelling for an entity that files cite under different hosts or schemes."""
    code = _CODE.search(iri.lower())
    return code[0] if code else iri.partition(":")[2]


def bridged_tasks(
    corpus: Corpus,
    more: Mapping[str, Ontology],
    tracks: Mapping[str, Sequence[tuple[str, str]]] = BRIDGED,
) -> Iterator[Task]:
    """Two entities correspond if one cites the other, or a third entity cites both."""
    cited: dict[str, set[str]] = defaultdict(set)
    for row in corpus.mappings:
        if is_equivalence(row) and not row.rejected:
            cited[_identity(row.entity1)].add(_identity(row.entity2))
    for ontology in corpus.ontologies.values():
        for entity, iris in ontology.cross_references.items():
            if not ontology.deprecated[entity]:
                cited[_identity(ontology.iris[entity])].update(map(_identity, iris))

    ontologies = {**more, **corpus.ontologies}
    for track, cases in tracks.items():
        for titles in cases:
            if not set(titles) <= ontologies.keys():
                continue
            source, target = (ontologies[title] for title in titles)
            left, right = (
                {_identity(iri): n for n, iri in enumerate(side.iris) if not side.deprecated[n]}
                for side in (source, target)
            )
            imported = left.keys() & right.keys()
            pairs: set[Pair] = set()
            unsure: set[Pair] = set()
            for hub, others in cited.items():
                group = (others | {hub}) - imported
                firsts, seconds = ([s[i] for i in group if i in s] for s in (left, right))
                (pairs if len(firsts) == len(seconds) == 1 else unsure).update(
                    product(firsts, seconds)
                )
            # Cross-references pick one of several namesakes rather freely.
            labels = {label: n for n, label in enumerate(normalise_all(target.labels))}
            unsure.update(
                (n, labels[label])
                for n, label in enumerate(normalise_all(source.labels))
                if label in labels
            )
            if pairs:
                yield Task(
                    track,
                    "-".join(titles),
                    source,
                    target,
                    sorted(pairs),
                    False,
                    sorted(unsure - pairs),
                )

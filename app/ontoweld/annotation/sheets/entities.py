"""A vocabulary's entities for a curator: what each is, and which a text may mean."""

import heapq
from collections.abc import Iterable, Sequence
from typing import Any

from ontoweld.annotation.sheets.vocabulary import Vocabulary
from ontoweld.io.sheets import plain
from ontoweld.ontology.arrays import Flags
from ontoweld.ontology.identifiers import local_name
from ontoweld.ontology.model import Link
from ontoweld.progress import checked


def described(entities: Iterable[int], vocabulary: Vocabulary) -> dict[str, dict[str, Any]]:
    """By IRI, in the order given: the `id` as a sheet has it, names, definition and parents."""
    ontology, short_id = vocabulary.ontology, vocabulary.shortener()
    labels, starts = ontology.labels, ontology.name_starts

    def synonyms(entity: int) -> list[str]:
        names = dict.fromkeys(ontology.names.text[starts[entity] : starts[entity + 1]])
        return [name for name in names if name != labels[entity]]

    return {
        ontology.iris[entity]: {
            "id": short_id(ontology.iris[entity]),
            "label": labels[entity],
            "synonyms": synonyms(entity),
            "definition": ontology.definitions[entity],
            "parents": [labels[parent] for parent in ontology.linked(Link.PARENT, entity)],
        }
        for entity in checked(dict.fromkeys(entities))
    }


def find(
    text: str, vocabulary: Vocabulary, allowed: Flags, ranked: Sequence[int], most: int
) -> list[int]:
    """Up to `most` of the `allowed` entities, best first.

    Those with this id come first. Then come those with a name that holds all its words, even
    unfinished: labels before synonyms, and short ones first. Last come the `ranked` ones, which
    cover typos and other wordings.
    """
    folded, iris = plain(text).casefold(), vocabulary.ontology.iris
    words = folded.split()
    by_id = [vocabulary.entity(written) for written in (text.strip(), text.strip().upper())]
    if len(words) == 1 and any(map(str.isdigit, folded)):
        ends = (e for e, iri in enumerate(checked(iris)) if iri.casefold().endswith(folded))
        by_id += [e for e in ends if local_name(iris[e]).casefold().endswith(folded)][:most]
    labels, best = vocabulary.ontology.labels, dict[int, tuple[int, ...]]()
    for name, entities in checked(vocabulary.by_name.items()):
        for entity in entities if all(word in name for word in words) else ():
            is_synonym = name != labels[entity].casefold()
            place = name != folded, is_synonym, not name.startswith(folded), len(name)
            if allowed[entity]:
                best[entity] = min(best.get(entity, place), place)
    by_name = heapq.nsmallest(most, best, key=best.__getitem__)
    found = dict.fromkeys([*by_id, *by_name, *ranked])
    return [entity for entity in found if entity is not None and allowed[entity]][:most]

"""A made-up history whose curators follow one rule: they move each replaced entity's mapping."""

import random
from string import ascii_lowercase

from tests.evolution.samples import S, T

HEADER = """@prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
@prefix obo: <http://purl.obolibrary.org/obo/> .
"""
SIZE, REPLACED, REDEFINED = 60, 6, 18


def write_history(folder, snapshots, seed=0):
    """In each step `REPLACED` mapped entities are replaced, and `REDEFINED` others reworded."""
    chance = random.Random(seed)
    words = ["".join(chance.choices(ascii_lowercase, k=9)) for _ in range(SIZE)]
    target = [f'<{T}{i}> a owl:Class ; rdfs:label "{word}" .' for i, word in enumerate(words)]
    versions, wordings, retired = [0] * SIZE, [0] * SIZE, []
    for year in range(2020, 2020 + snapshots):
        if year > 2020:
            changed = chance.sample(range(SIZE), REPLACED + REDEFINED)
            for i in changed[:REPLACED]:
                old, versions[i] = f"<{S}{i}-{versions[i]}>", versions[i] + 1
                retired.append(
                    f"{old} a owl:Class ; owl:deprecated true ;"
                    f" obo:IAO_0100001 <{S}{i}-{versions[i]}> ."
                )
            for i in changed[REPLACED:]:
                wordings[i] += 1
        source = [
            f'<{S}{i}-{versions[i]}> a owl:Class ; rdfs:label "{word}" ;'
            f' skos:definition "Wording {wordings[i]}." .'
            for i, word in enumerate(words)
        ]
        rows = [f"<{S}{i}-{versions[i]}> skos:exactMatch <{T}{i}> ." for i in range(SIZE)]
        snapshot = folder / f"{year}-01-01"
        snapshot.mkdir(parents=True)
        for name, lines in (("source", source + retired), ("target", target), ("alignment", rows)):
            (snapshot / f"{name}.ttl").write_text(HEADER + "\n".join(lines))
    return folder

"""Showing an ontology's entities in a preferred language."""

from copy import copy

import numpy as np

from ontoweld.ontology.columns import clean_language
from ontoweld.ontology.model import Ontology, Scope


def shown_in(ontology: Ontology, language: str | None) -> Ontology:
    """The same ontology, whose `labels` are in this language where an entity has such a label.

    The very tag (`pt-br`) is preferred to another of its language (`pt`).
    """
    if not language:
        return ontology
    from langcodes import standardize_tag, tag_is_valid

    wanted = clean_language(standardize_tag(language) if tag_is_valid(language) else language)
    names, primary = ontology.names, wanted.partition("-")[0]
    rows = np.flatnonzero(names.scope == Scope.LABEL).tolist()
    rows = [row for row in rows if names.language[row].partition("-")[0] == primary]
    labels = list(ontology.labels)
    for row in sorted(rows, key=lambda row: (names.language[row] == wanted, -row)):
        labels[names.entity[row]] = names.text[row]
    shown = copy(ontology)
    vars(shown)["labels"] = labels  # where the cached property keeps its value
    return shown

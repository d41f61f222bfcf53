"""How well pairs of names fit. Each function takes parallel rows of both sides' entries."""

import numpy as np

from ontoweld.matching.candidates.sides import Side
from ontoweld.ontology.arrays import Flags, Floats, Ints, row_dots

OTHER_LANGUAGE = 0.05  # about a loose synonym's discount, so that a shared language wins ties


def same_name(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    """Whether the names are of one language, and equal but for order, inflection or spaces."""
    first, second = one.encoded, two.encoded
    spelled = first.spellings[rows1] == second.spellings[rows2]
    alike = spelled | (first.signatures[rows1] == second.signatures[rows2])
    excepted = other_language(one, two, rows1, rows2) | _incomparable(one, two, rows1, rows2)
    return np.asarray(alike & ~excepted)


def other_language(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    return np.asarray(one.languages[rows1] & two.languages[rows2] == 0)


def _incomparable(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    """Readings of a name that are not meant for this partner.

    "Seal (animal)" and "Seal (stamp)" have only their full names to go by. A table's name is read
    as a property's against properties, and as it stands otherwise.
    """
    first, second = one.encoded.entries, two.encoded.entries
    shortened = first.unqualified[rows1] | second.unqualified[rows2]
    shortened &= first.qualified[rows1] & second.qualified[rows2]
    misread = first.two_readings[rows1] | second.two_readings[rows2]
    misread &= first.as_property[rows1] != second.as_property[rows2]
    return np.asarray(shortened | misread)


def only_acronyms(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Flags:
    """Pairs of names that prove nothing: ASD is a heart defect to some and autism to others.

    An acronym counts as a name only where it is the label, and not if both sides spell it out.
    """
    first, second = one.encoded.entries, two.encoded.entries
    aside1, aside2 = first.acronym & ~first.is_label, second.acronym & ~second.is_label
    long1, long2 = first.acronym & first.spelled_out, second.acronym & second.spelled_out
    return np.asarray(aside1[rows1] | aside2[rows2] | (long1[rows1] & long2[rows2]))


def name_fit(one: Side, two: Side, rows1: Ints, rows2: Ints) -> Floats:
    """The names' cosine, less discounts for synonyms, imports and differing languages."""
    first, second = one.encoded, two.encoded
    names1, names2 = first.entries.name[rows1], second.entries.name[rows2]
    fit = row_dots(first.name_vectors, names1, second.name_vectors, names2)
    fit[first.spellings[rows1] == second.spellings[rows2]] = 1
    fit -= first.discounts[rows1] + second.discounts[rows2]
    fit[other_language(one, two, rows1, rows2)] -= OTHER_LANGUAGE
    fit[only_acronyms(one, two, rows1, rows2) | _incomparable(one, two, rows1, rows2)] -= 1
    return fit

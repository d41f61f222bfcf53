"""A small vocabulary, and short ways to annotate with it."""

import csv
import io

import ontoweld

VOCABULARY = b"""id,label,synonyms,obsolete
S:1,fever,pyrexia,
S:2,cough,,
S:3,headache,cephalalgia,
S:4,femur fracture,,
S:5,high fever,,
S:6,dry cough,,
S:7,ague,,true
"""
OBO = "http://purl.obolibrary.org/obo/S_"


def annotate(source, decisions=None, **options):
    return ontoweld.annotate(source, VOCABULARY, input_alignment=decisions, **options)


def labels(annotation):
    return [answer and answer.label2 for answer in annotation.answers]


def rows(table, delimiter=","):
    return list(csv.reader(io.StringIO(table.decode("utf-8-sig"), newline=""), delimiter=delimiter))


def column(table, heading):
    header, *body = rows(table)
    return [row[header.index(heading)] for row in body]


def typed(table, row, **cells):
    """An annotated list after its user has typed into the answers of one row."""
    found, text = rows(table), io.StringIO()
    for slot, cell in cells.items():
        found[row][found[0].index(f"term_match_{slot}")] = cell
    csv.writer(text).writerows(found)
    return text.getvalue().encode()

"""Two small OBO files, and alignments of them written a row a line."""

import ontoweld

OBO = "http://purl.obolibrary.org/obo/"
HEADER = ("subject_id", "predicate_id", "object_id")


def obo(name, *terms, header=""):
    """Each term is its identifier, its label and further lines, separated by `|`."""
    stanzas = (
        "\n".join(["[Term]", f"id: {identifier}", f"name: {label}", *more])
        for identifier, label, *more in (term.split("|") for term in terms)
    )
    return (
        f"format-version: 1.2\nontology: {name}\n{header}\n\n".encode()
        + "\n\n".join(stanzas).encode()
    )


SOURCE_TERMS = (
    'S:1|bell|synonym: "ringer" EXACT []|alt_id: S:90',
    "S:2|saddle",
    "S:3|pedal",
    "S:4|Pedals",
    "S:10|gong|is_obsolete: true|replaced_by: S:11",
    "S:11|chime|is_obsolete: true|replaced_by: S:1",
    "S:12|seat|is_obsolete: true|consider: S:2|consider: S:3",
    "S:13|dynamo|is_obsolete: true|replaced_by: X:7",
    "S:14|spur|is_obsolete: true",
)
SOURCE = obo("s", *SOURCE_TERMS)
TARGET = obo(
    "t",
    "T:1|Bell",
    "T:2|Saddle",
    "T:3|Pedal",
    "T:4|seat|equivalent_to: T:2",
    "T:14|spur|is_obsolete: true",
    *(f"U:{n}|{label}" for n, label in enumerate(["bell", "a", "b", "c", "d", "e", "f", "g"], 1)),
)


def table(*rows, columns=()):
    """Spaces separate cells; `_` is a space, and `-` nothing. Rows begin on line 2."""
    lines = [(*HEADER, *columns)]
    for row in rows:
        subject, predicate, object, *more = row.split()
        predicate = predicate if ":" in predicate else f"skos:{predicate}Match"
        cells = ("" if cell == "-" else cell.replace("_", " ") for cell in more)
        lines.append((subject, predicate, object, *cells))
    text = "".join("\t".join(line) + "\n" for line in lines)
    return text.replace("oio:", "http://www.geneontology.org/formats/oboInOwl#").encode()


def check(*rows, columns=(), source=SOURCE, target=TARGET, **options):
    return ontoweld.check(source, target, table(*rows, columns=columns), **options)


def brief(report):
    return [(each.severity, each.kind, each.row.line) for each in report.findings]

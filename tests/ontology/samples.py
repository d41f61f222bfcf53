"""Small ontologies as text, and plain views of what was read from them."""

import io
import zipfile

from ontoweld.io.documents import Document
from ontoweld.ontology import Kind, Link, Scope, read
from ontoweld.options import Options
from ontoweld.settings import Settings

EX = "http://example.org/o#"
OBO = "http://purl.obolibrary.org/obo/"
NAMESPACES = {
    "": EX,
    "obo": OBO,
    "oio": "http://www.geneontology.org/formats/oboInOwl#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "skos": "http://www.w3.org/2004/02/skos/core#",
    "xl": "http://www.w3.org/2008/05/skos-xl#",
    "schema": "https://schema.org/",
    "dct": "http://purl.org/dc/terms/",
    "ncit": "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#",
    "fma": "http://purl.org/sig/ont/fma/",
    "efo": "http://www.ebi.ac.uk/efo/",
}
PREFIXES = "".join(f"@prefix {name}: <{iri}> . " for name, iri in NAMESPACES.items())
XMLNS = " ".join(f'xmlns:{name or "ex"}="{iri}"' for name, iri in NAMESPACES.items())
SETTINGS = Settings()


def load(content, settings=SETTINGS, *, url=None, fetch=None, cross_references=False, **options):
    data = content.encode() if isinstance(content, str) else content
    document = Document("source", data, url)
    return read(
        document, Options(**options), settings, fetch=fetch, cross_references=cross_references
    )


def turtle(body, **keywords):
    return load(PREFIXES + body, **keywords)


def rdf_xml(body, prolog="", base=EX[:-1]):
    attribute = f' xml:base="{base}"' if base else ""
    return f"{prolog}<rdf:RDF {XMLNS}{attribute}>\n{body}\n</rdf:RDF>\n"


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def short(ontology):
    return [iri.removeprefix(EX).removeprefix(OBO) for iri in ontology.iris]


def kinds(ontology):
    return dict(zip(short(ontology), map(Kind, ontology.kinds), strict=True))


def links(ontology, link):
    ids = short(ontology)
    return {(ids[a], ids[b]) for a, b in zip(*ontology.links[link].nonzero(), strict=True)}


def names(ontology, name):
    """An entity's names in order, as `SCOPE text` or `SCOPE text@language`."""
    number = short(ontology).index(name)
    found = ontology.names
    return [
        f"{Scope(found.scope[n]).name} {found.text[n]}"
        + (found.language[n] and f"@{found.language[n]}")
        for n in range(*ontology.name_starts[number : number + 2])
    ]


def deprecated(ontology):
    return {name for name, flag in zip(short(ontology), ontology.deprecated, strict=True) if flag}


def content(ontology):
    """Everything that a matcher sees."""
    return {
        "kinds": kinds(ontology),
        "names": {name: names(ontology, name) for name in short(ontology)},
        "definitions": list(ontology.definitions),
        "deprecated": deprecated(ontology),
        "values": dict(ontology.values),
        "merged": dict(ontology.merged),
        **{link.value: links(ontology, link) for link in Link},
    }

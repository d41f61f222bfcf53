"""A tiny training folder."""

from ontoweld import alignment
from ontoweld.alignment.model import Alignment, Correspondence

SYNONYMS = [("lorry", "truck"), ("sofa", "couch"), ("torch", "flashlight"), ("lift", "elevator")]
SYNONYMS += [("bonnet", "hood"), ("boot", "trunk"), ("tap", "faucet"), ("flat", "apartment")]
COLOURS = ["red", "green", "blue", "black", "white", "grey", "brown", "pink"]


def write_obo(path, prefix, concepts):
    path.parent.mkdir(parents=True, exist_ok=True)
    stanzas = [
        f"[Term]\nid: {prefix}:{number}\nname: {label}\n"
        + "".join(f'synonym: "{synonym}" EXACT []\n' for synonym in synonyms)
        + (f"is_a: {prefix}:0\n" if number else "")
        for number, (label, *synonyms) in enumerate(concepts)
    ]
    path.write_text("\n".join(["format-version: 1.2\n", *stanzas]))


def write_alignment(path, rows, format):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(alignment.write(rows, format))


def write_case(folder, pairs, listed=None, name="reference.rdf"):
    write_obo(folder / "source.obo", "S", [pair[:1] for pair in pairs])
    write_obo(folder / "target.obo", "T", [pair[1:] for pair in pairs])
    obo = "http://purl.obolibrary.org/obo/"
    rows = [Correspondence(f"{obo}S_{n}", f"{obo}T_{n}") for n in range(listed or len(pairs))]
    write_alignment(folder / name, Alignment(rows), "alignment")


def corpus(folder):
    """Its test case holds sofa = couch, and its history's last step adds torch = flashlight."""
    coloured = [(f"{colour} {a}", f"{colour} {b}") for colour in COLOURS for a, b in SYNONYMS]
    write_obo(folder / "corpus/ontologies/things.obo", "C", SYNONYMS + coloured)
    sized = [(f"{size} {a}", f"{size} {b}") for size in ("big", "small") for a, b in coloured[:24]]
    write_case(folder / "train/home/one", sized + [(name, name) for name in COLOURS])
    write_case(folder / "test/home/two", SYNONYMS[1:2])
    for date, listed in (("2020-01-01", 1), ("2021-01-01", 2)):
        write_case(folder / "history/home" / date, SYNONYMS[:3:2], listed, "alignment.rdf")
    return folder

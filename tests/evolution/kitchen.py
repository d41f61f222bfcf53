"""A release with a proposal of every kind, as the files that a curator has."""

import csv

OBO = "http://purl.obolibrary.org/obo/"
NAMES = ["kettle", "tea kettle", "ladle", "whisk", "spoon", "fork", "pan", "skillet", "plate"]
HEADER = f"""# curie_map:
#   S: {OBO}S_
#   T: {OBO}T_
# comment:   ours
subject_id\tsubject_label\tpredicate_id\tobject_id\tobject_label\tmapping_justification\tpredicate_modifier\tNote
"""
ROWS = {
    name: f'S:{n}\t{name}\tskos:exactMatch\tT:{1 if n == 2 else n}\t"{name} (shop)"\t'
    "semapv:LexicalMatching\t\tseen\r\n"
    for n, name in enumerate(NAMES, 1)
}
NEW = """id,label,obsolete,replaced by
S:1,obsolete kettle,true,S:11
S:2,obsolete tea kettle,true,S:11
S:4,obsolete whisk,true,
S:5,spoon,,
S:7,pan,true,S:17
S:8,skillet,true,S:17
S:9,plate,,
S:11,water kettle,,
S:16,fork,,
S:17,frying pan,,
S:20,colander,,
"""


def _table(prefix, names):
    return "id,label\n" + "".join(f"{prefix}:{n},{name}\n" for n, name in names if name)


def alignment(*without):
    return (HEADER + "".join(row for name, row in ROWS.items() if name not in without)).encode()


FILES = {
    "source": _table("S", enumerate(NAMES, 1)).encode(),
    "target": _table("T", [*enumerate(["kettle", "", *NAMES[2:]], 1), (20, "colander")]).encode(),
    "newSource": NEW.encode(),
    "alignment": alignment(),
}


def pairs(sssom):
    """Each row as `1=1`, or as `1≠1` if it is a rejection."""
    lines = [line for line in sssom.decode().splitlines() if not line.startswith("#")]
    return [
        row["subject_id"][2:] + "=≠"[bool(row.get("predicate_modifier"))] + row["object_id"][2:]
        for row in csv.DictReader(lines, delimiter="\t")
    ]

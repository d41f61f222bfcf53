"""A sheet of terms and a vocabulary, as the files that a curator has."""

import csv

OBO = "http://purl.obolibrary.org/obo/"
VOCABULARY = b"""id,label,synonyms,definition,parent
V:1,saddle,seat,What the rider sits on.,
V:2,saddle bag,,,V:6
V:3,bell,,,
V:4,handlebar tape,,,
V:5,handlebar,,,
V:6,luggage,,,
V:7,inner tube,,,
"""
SHEET = b"""order;part;shop
0041;saddle;north
0042;handelbar tape;south
0043;;south
0044;Saddle;east
0045;gift voucher;north
0046;inner tubes;west
0047;saddle;west
"""


def answers(sheet):
    """For each row with a term: `(term, status, id, rejected ids)`."""
    lines = sheet.decode("utf-8-sig").splitlines()
    rows = csv.DictReader(lines, delimiter=";" if ";" in lines[0] else ",")
    (stem,) = (h.removesuffix("_match_id") for h in rows.fieldnames if h.endswith("_match_id"))
    return [
        (row[stem], *(row.get(f"{stem}_match_{slot}", "") for slot in ("status", "id", "rejected")))
        for row in rows
        if row[stem]
    ]

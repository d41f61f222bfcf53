OBO = b"""ontology: xo

[Term]
id: XO:1
name: limb

[Term]
id: XO:2
name: old limb
is_obsolete: true

[Term]
id: GO:1
name: finger
relationship: part_of XO:1

[Term]
id: GO:2
name: thumb
is_a: GO:1
"""


def test_an_outline_has_the_prefixes_and_the_branches_that_a_scope_takes(service):
    found = service.client.post("/outline", files={"ontology": OBO}).json()
    assert found["prefixes"][:2] == [
        {"prefix": "XO", "terms": 1, "own": True},
        {"prefix": "GO", "terms": 2, "own": False},
    ]
    labels = [term["label"] for term in found["terms"]]
    parents = {term["label"]: [labels[n] for n in term["parents"]] for term in found["terms"]}
    assert parents == {"limb": [], "finger": ["limb"], "thumb": ["finger"], "part_of": []}

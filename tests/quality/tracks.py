"""Matches the test tracks, and keeps a record of the pairs that come out.

After a deliberate change to the weights or the method, rewrite the record with
`python -m tests.quality.tracks DATA`.
"""

import json
import sys
from functools import cache
from hashlib import sha256
from pathlib import Path
from statistics import fmean

import ontoweld

RECORD = Path(__file__).with_name("pairs.json")
# Folders under `test/`. Phenotype's two cases are reported apart, as at OAEI.
TRACKS = ("anatomy", "biodiv", "conference", "multifarm", "phenotype/doid-ordo", "phenotype/hp-mp")


@cache
def matched(data, track):
    """Each case's folder, with the correspondences that the default settings give."""
    cases = sorted(path.parent for path in (data / "test" / track).rglob("reference.rdf"))
    return {
        case: list(ontoweld.match(next(case.glob("source.*")), next(case.glob("target.*"))))
        for case in cases
    }


def summary(data, track):
    """The number of a track's pairs, their digest, and their mean confidence.

    The confidences stay out of the digest, since a few of them vary with the kind of CPU.
    """
    rows = [(case.name, row) for case, found in matched(data, track).items() for row in found]
    pairs = sorted((name, row.entity1, row.relation, row.entity2) for name, row in rows)
    return {
        "pairs": len(pairs),
        "digest": sha256(json.dumps(pairs).encode()).hexdigest()[:16],
        "mean_confidence": round(fmean(row.confidence for _, row in rows), 6),
    }


if __name__ == "__main__":
    record = {track: summary(Path(sys.argv[1]), track) for track in TRACKS}
    RECORD.write_text(json.dumps(record, indent=2) + "\n")

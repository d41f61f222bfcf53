"""Bento et al.'s matcher beside their Table 6 and the default matcher, on classes.

python -m benchmarks.bento DATA/test --write
"""

import argparse
import logging
import time
from pathlib import Path

from benchmarks.pages import PAPERS, publish, table

from ontoweld.alignment.scoring import Counts
from ontoweld.engine.core import Engine
from ontoweld.evaluation.tracks import evaluate_cases, find_cases
from ontoweld.settings import Settings

# Each task's folder, and the F1 of the paper's Table 6.
TASKS = {
    "Anatomy": ("anatomy", "0.881"),
    "Conference": ("conference", "0.75"),
    "HP-MP": ("phenotype/hp-mp", "0.850"),
    "DOID-ORDO": ("phenotype/doid-ordo", "0.831"),
    "ENVO-SWEET": ("biodiv/envo-sweet", "-"),
}
HEADER = ["Task", "Paper's F1", "F1", "Precision", "Recall", "Ceiling", "Seconds"]
HEADER += ["Many-to-many F1", "Default's F1"]


def measure(folder: Path, engine: Engine, **overrides: object) -> Counts:
    result = evaluate_cases(find_cases(folder), engine, overrides)
    if result.failures:
        raise SystemExit("\n".join(f"{case}: {error}" for case, error in result.failures))
    return result.micro.kinds["classes"]


def figures(folder: Path, engine: Engine) -> list[str]:
    """A task's cells after the paper's. The ceiling is the recall of accepting every candidate."""
    started = time.process_time()
    found = measure(folder, engine, method="bento2020")
    seconds = time.process_time() - started
    ceiling = measure(folder, engine, method="bento2020", threshold=0, many_to_many=True).recall
    shares = (f"{share:.3f}" for share in (found.f1, found.precision, found.recall, ceiling))
    others = measure(folder, engine, method="bento2020", many_to_many=True), measure(folder, engine)
    return [*shares, f"{seconds:.0f}", *(f"{other.f1:.3f}" for other in others)]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path, help="the folder that holds the tracks")
    parser.add_argument("--write", nargs="?", const=PAPERS, type=Path, help="update the page")
    args = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")

    rows = []
    with Engine(Settings(cache_bytes=0)) as engine:
        config, _ = engine.bento.config, engine.matcher
        for task, (place, published) in TASKS.items():
            if (args.folder / place).is_dir():
                rows.append([task, published, *figures(args.folder / place, engine)])
                logging.info("%s", " ".join(rows[-1]))
            else:
                logging.warning("%s is left out: there is no %s", task, args.folder / place)
    publish("bento", f"{table(HEADER, rows)}\n\nWeights {config['id']}.", args.write)


if __name__ == "__main__":
    main()

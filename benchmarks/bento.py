"""Bento et al.'s matcher beside their Table 6 and the default matcher, on classes.

python -m benchmarks.bento DATA/test --write
"""

import argparse
import logging
import time
from pathlib import Path

from benchmarks.pages import PAPERS, publish, table

from ontoweld.baselines.bento.candidates import MAX_INDEX, NEAREST
from ontoweld.engine.core import Engine
from ontoweld.evaluation.tracks import evaluate_cases, find_cases
from ontoweld.settings import Settings

# Each task's folder, and the paper's precision, recall and F1 (its Tables 7, 8 and 6).
TASKS = {
    "Anatomy": ("anatomy", ("0.871", "0.890", "0.881")),
    "Conference": ("conference", ("0.80", "0.70", "0.75")),
    "HP-MP": ("phenotype/hp-mp", ("0.882", "0.819", "0.850")),
    "DOID-ORDO": ("phenotype/doid-ordo", ("0.870", "0.795", "0.831")),
    "FLOPO-PTO": ("biodiv/flopo-pto", ("0.872", "0.79", "0.829")),
    "ENVO-SWEET": ("biodiv/envo-sweet", None),
}
SYSTEMS = {
    "`bento2020`, every pair, as printed": {"method": "bento2020", "many_to_many": True},
    "`bento2020`, one to one": {"method": "bento2020"},
    "Default": {},
}


def measure(folder: Path, engine: Engine, overrides: dict[str, object]) -> list[str]:
    started = time.process_time()
    result = evaluate_cases(find_cases(folder), engine, overrides)
    seconds = time.process_time() - started
    if result.failures:
        raise SystemExit("\n".join(f"{case}: {error}" for case, error in result.failures))
    counts = result.micro.kinds["classes"]
    return [*(f"{x:.3f}" for x in (counts.precision, counts.recall, counts.f1)), f"{seconds:.1f}"]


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
            if published:
                rows.append([task, "The paper", *published, "-"])
            if not (args.folder / place).is_dir():
                rows.append([task, "No data here", "-", "-", "-", "-"])
                continue
            for system, overrides in SYSTEMS.items():
                rows.append([task, system, *measure(args.folder / place, engine, overrides)])
                logging.info("%s", " ".join(rows[-1]))
    runs = config["runs"]
    minutes = sum(run["seconds"] for run in runs) / 60
    note = (
        f"Weights {config['id']}: {config['filters']} filters, the best of {len(runs)} seed(s) of"
        f" at most {config['epochs']} epochs, {minutes:.0f} CPU minutes"
        f" in all. Filter: index at most {MAX_INDEX}, {NEAREST} nearest labels."
    )
    header = ["Task", "System", "Precision", "Recall", "F1", "CPU seconds"]
    publish("bento", f"{table(header, rows)}\n\n{note}", args.write)


if __name__ == "__main__":
    main()

"""The memory that the service expects a request to need, beside what it takes. For Linux."""

import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

from benchmarks.pages import table


def _pair(case: str) -> dict[str, str]:
    return {side: f"{case}/{side}" for side in ("source", "target")}


def _corpus(source: str, target: str) -> dict[str, str]:
    return {"source": f"corpus/ontologies/{source}", "target": f"corpus/ontologies/{target}"}


_SNAPSHOT = _pair("history/mondo-doid/2021-06-03") | {
    "alignment": "history/mondo-doid/2021-06-03/alignment"
}
_RELEASE = _SNAPSHOT | {
    "newSource": "history/mondo-doid/2022-07-01/source",
    "newTarget": "history/mondo-doid/2022-07-01/target",
}
CASES = {
    "Conference, cmt-ekaw": (_pair("test/conference/cmt-ekaw"), {}),
    "ENVO-SWEET": (_pair("test/biodiv/envo-sweet"), {}),
    "FMA-NCI": (_pair("train/largebio/fma-nci"), {}),
    "FMA-NCI, `topK=20`": (_pair("train/largebio/fma-nci"), {"top_k": 20}),
    "STW-DBpedia": (_corpus("stw-9.06", "dbpedia-ontology"), {}),
    "Tables of diseases": (_pair("terms/train/diseases"), {}),
    "DOID-ORDO": (_pair("test/phenotype/doid-ordo"), {}),
    "Uberon-CL": (_corpus("uberon", "cl"), {}),
    "ORDO-ChEBI": (_corpus("ordo", "chebi_lite-2017"), {}),
    "`/changes`, Mondo-DOID": (_RELEASE, {}),
    "`/check`, Mondo-DOID": (_SNAPSHOT, {}),
}


class _Unlimited:
    """A `progress.Memory` that notes the highest need."""

    most, needed = 1 << 60, 0

    def need(self, size: int, *, final: bool = False) -> None:
        self.needed = max(self.needed, size)


def _measure(files: dict[str, Path], options: dict[str, int]) -> tuple[int, int]:
    """The estimate, and the peak above that of a process that has matched the example."""
    from benchmarks.load import EXAMPLES
    from benchmarks.speed import peak_megabytes

    from ontoweld.engine.core import Engine
    from ontoweld.engine.operations import MATCH, OPERATIONS
    from ontoweld.engine.request import Request
    from ontoweld.inference.process import tune_process
    from ontoweld.options import Options
    from ontoweld.progress import Run
    from ontoweld.settings import Settings

    tune_process()
    engine, run = Engine(Settings()), Run()
    engine.load()
    example = [("source", str(EXAMPLES / "source.ttl")), ("target", str(EXAMPLES / "target.owl"))]
    engine.run(Request(MATCH, example))
    inputs = [(field, str(path)) for field, path in files.items()]
    name = "changes" if "newSource" in files else "check" if "alignment" in files else "match"
    (operation,) = (each for each in OPERATIONS if each.name == name)
    request = Request(operation, inputs, Options(**options))
    Path("/proc/self/clear_refs").write_text("5")  # which resets the peak
    before, run.memory = peak_megabytes(os.getpid()), _Unlimited()
    with run:
        request.render(engine.run(request))
    return round(run.memory.needed / 1e6), round(peak_megabytes(os.getpid()) - before)


def compared(data: Path) -> str:
    rows = []
    for name, (stems, options) in CASES.items():
        files = {field: next(data.glob(f"{stem}.*")) for field, stem in stems.items()}
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            rows.append([name, *(f"{n:,}" for n in pool.submit(_measure, files, options).result())])
    return table(["Input", "Estimate, MB", "Taken, MB"], rows)

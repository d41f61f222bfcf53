"""Fuzz the parsers with atheris, one after another. Any exception but our own errors is a fault.

    pip install --editable '.[dev,fuzz]'
    python -m fuzz                        # every parser, for ten minutes each
    python -m fuzz obo turtle --seconds 60

For each parser, the output folder gets a log, the corpus, which the next run goes on from, and for
each fault an input and its traceback. libFuzzer ends a run at a crash, a hang or a memory overrun,
and saves that input there too.
"""

import argparse
import os
import re
import subprocess
import sys
import time
import traceback
from pathlib import Path

HANG_SECONDS = 60  # for an input of a few kilobytes, which takes milliseconds on an idle machine
MAX_INPUT_BYTES = 16_384  # holds every seed; longer inputs are slower and reach no more code
MAX_MEGABYTES = 2048
ROUND_SECONDS = 100  # code under atheris leaks up to 8 MB a second, so its process is replaced
_TOKEN = re.compile(rb"[A-Za-z@][\w:-]{2,40}")


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python -m fuzz", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("parsers", nargs="*", help="names from fuzz/targets.py; by default all")
    parser.add_argument("--seconds", type=int, default=600, help="for each parser")
    parser.add_argument("--output", type=Path, default=Path("build/fuzz"))
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.child:
        fuzz(args.parsers[0], args.seconds, args.output / args.parsers[0])
        return 0

    from fuzz.targets import TARGETS

    if unknown := set(args.parsers) - TARGETS.keys():
        parser.error(f"{', '.join(unknown)} is none of {', '.join(TARGETS)}")
    passed = [run(name, args.seconds, args.output) for name in args.parsers or TARGETS]
    return 0 if all(passed) else 1


def run(name: str, seconds: int, output: Path) -> bool:
    """Fuzz one parser in new processes, print a line of results, and say whether it passed."""
    folder = output / name
    (folder / "corpus").mkdir(parents=True, exist_ok=True)
    for old in folder.glob("fault-*"):
        old.rename(folder / "corpus" / old.name)  # so that this run tries it again
    started, used, status = time.monotonic(), os.times().children_user, 0
    with (folder / "log.txt").open("wb") as log:
        for done in range(0, seconds, ROUND_SECONDS):
            flags = [f"--seconds={min(ROUND_SECONDS, seconds - done)}", f"--output={output}"]
            command = [sys.executable, "-m", "fuzz", name, "--child", *flags]
            if status := subprocess.run(command, stdout=log, stderr=log).returncode:
                break
    counts = re.findall(rb"number_of_executed_units: (\d+)", (folder / "log.txt").read_bytes())
    faults = len(list(folder.glob("fault-*.bin")))
    print(
        f"{name}: {time.monotonic() - started:.0f} s ({os.times().children_user - used:.0f} s of "
        f"CPU), {sum(map(int, counts)):,} inputs, {faults} faults"
        + (f", ended early: see {folder / 'log.txt'}" if status else ""),
        flush=True,
    )
    return not (faults or status)


def fuzz(name: str, seconds: int, folder: Path) -> None:
    """Run libFuzzer in this process, which it ends."""
    import atheris

    from ontoweld.errors import InputError

    # Left open, since the readers of alignments are imported when they are first used.
    atheris.instrument_imports(include=["ontoweld"]).__enter__()
    from fuzz.targets import TARGETS

    target = TARGETS[name]
    seeds = target.seeds()
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed)
    tokens = sorted({token for seed in seeds for token in _TOKEN.findall(seed)})
    (folder / "words.txt").write_bytes(b"".join(b'"%b"\n' % token for token in tokens))

    def attempt(data: bytes) -> None:
        try:
            target.parse(data)
        except InputError:
            pass
        except Exception as error:
            save_fault(data, error, folder)

    flags = {
        "max_total_time": seconds,
        "timeout": HANG_SECONDS,
        "max_len": MAX_INPUT_BYTES,
        "rss_limit_mb": MAX_MEGABYTES,
        "dict": folder / "words.txt",
        "artifact_prefix": f"{folder}/",
        "print_final_stats": 1,
    }
    arguments = [f"-{flag}={value}" for flag, value in flags.items()]
    atheris.Setup([sys.argv[0], str(folder / "corpus"), *arguments], attempt)
    atheris.Fuzz()


def save_fault(data: bytes, error: Exception, folder: Path) -> None:
    """Keep the shortest input for each type of exception and line that raises it."""
    place = traceback.extract_tb(error.__traceback__)[-1]
    stem = f"fault-{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
    path = folder / f"{stem}.bin"
    if not path.exists() or len(data) < path.stat().st_size:
        path.write_bytes(data)
        text = "".join(traceback.format_exception(error))
        path.with_suffix(".txt").write_text(text, errors="backslashreplace")


if __name__ == "__main__":
    sys.exit(main())

"""What commands print. Results go to stdout or a file, and everything else to stderr."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from ontoweld.progress import Run

if TYPE_CHECKING:
    from rich.console import Console

    from ontoweld.alignment.model import Correspondence
    from ontoweld.alignment.result import Result
    from ontoweld.ontology.model import Summary

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")
_SHOWN_PREFIXES = 6
_PLURALS = {"class": "classes", "property": "properties"}


def printable(text: str) -> str:
    """Text from a file can't move the cursor or begin a line of its own."""
    return _CONTROL.sub(" ", text)


def say(line: str) -> None:
    print(printable(line), file=sys.stderr)


@cache
def console() -> "Console":
    from rich.console import Console

    return Console(stderr=True, markup=False, emoji=False, highlight=False)


def emit(data: bytes, path: Path | None) -> None:
    if path is None or str(path) == "-":
        sys.stdout.buffer.write(data)
        sys.stdout.buffer.flush()
    else:
        from ontoweld.io.files import write_output

        write_output(path, data)


@contextmanager
def bar(total: int | None) -> Iterator[Callable[[str, int], None]]:
    """A progress bar if stderr is a terminal. Call what it gives with a text and the steps done."""
    if not sys.stderr.isatty():
        yield lambda text, done: None
        return
    from rich import progress

    with progress.Progress(
        progress.TextColumn("{task.description:<12}", markup=False),
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeElapsedColumn(),
        console=console(),
        transient=True,
        redirect_stdout=False,
    ) as shown:
        task = shown.add_task("starting", total=total)
        yield lambda text, done: shown.update(task, description=printable(text), completed=done)


@contextmanager
def stages(names: Sequence[str]) -> Iterator[None]:
    """A progress bar that follows the stages of the work inside."""
    with bar(len(names)) as show:
        done = 0

        def advance(name: str) -> None:
            nonlocal done
            done = max(done, names.index(name) if name in names else 0)
            show(name, done)

        with Run(on_stage=advance, on_share=lambda name, share: show(f"{name} {share:.0%}", done)):
            yield


def counted(number: int, noun: str) -> str:
    """
    >>> counted(1, "class"), counted(1200, "data property")
    ('1 class', '1,200 data properties')
    """
    last = noun.rpartition(" ")[2]
    plural = noun.removesuffix(last) + _PLURALS.get(last, f"{last}s")
    return f"{number:,} {noun if number == 1 else plural}"


def say_read(field: str, summary: "Summary") -> None:
    facts = [counted(count, kind.replace("_", " ")) for kind, count in summary.counts.items()]
    if summary.deprecated:
        facts.append(f"{summary.deprecated:,} deprecated")
    languages = ", ".join(summary.languages) or "not stated"
    say(
        f"{field} ({summary.syntax}): {', '.join(facts)}; "
        f"{int(summary.labelled * 100 + 1e-6)}% labelled; languages: {languages}"
    )
    say_warnings(f"{field}: {warning}" for warning in summary.warnings)


def say_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"warning: {warning}")


def say_alignment(alignment: "Result", format: str) -> None:
    from ontoweld.alignment import with_caveats
    from ontoweld.alignment.model import RELATION_NAMES

    for field, summary in (("source", alignment.source), ("target", alignment.target)):
        if summary:
            say_read(field, summary)
    say_warnings(with_caveats(alignment, format).warnings)
    shares = {
        **{
            name: sum(row.relation == relation and _has_grounds(row) for row in alignment)
            for relation, name in RELATION_NAMES.items()
        },
        "known": sum(row.known for row in alignment),
        "in conflict": sum(bool(row.conflict) for row in alignment),
        "rejected": sum(row.rejected for row in alignment),
    }
    details = ", ".join(f"{count:,} {what}" for what, count in shares.items() if count)
    line = counted(len(alignment), "correspondence") + (f" ({details})" if details else "")
    if alignment.asides:
        line += f", and {counted(len(alignment.asides), 'row')} with a literal or without a partner"
    say(line)
    say_coverage(alignment)


def _has_grounds(row: "Correspondence") -> bool:
    """Whether it is a new row of `relations=all`."""
    return bool(row.explanation and row.explanation.because and not row.known)


def say_coverage(alignment: "Result") -> None:
    for side, covered in alignment.coverage.items():
        line = f"{side}: {covered.unmatched:,} of {counted(covered.terms, 'term')} unmatched"
        say_with_prefixes(line, covered.prefixes, covered.advice)
    for side, covered in alignment.coverage.items():
        for iri, label in (covered.unmatched_terms or {}).items():
            say(f"unmatched in the {side}: {iri} {label}")


def say_with_prefixes(line: str, prefixes: Mapping[str, int], advice: str | None) -> None:
    counts = [f"{prefix} {count:,}" for prefix, count in prefixes.items()]
    if more := len(counts[_SHOWN_PREFIXES:]):
        counts[_SHOWN_PREFIXES:] = [f"and {more} more"]
    say(f"{line}; matches by prefix: {', '.join(counts)}" if counts else line)
    if advice:
        say(f"note: {advice}")

"""Markdown tables, and their places in the docs."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
PAPERS = DOCS / "papers.md"


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    lines = (header, ["---"] * len(header), *rows)
    return "\n".join(f"| {' | '.join(map(str, line))} |" for line in lines)


def publish(name: str, text: str, page: Path | None) -> None:
    """Print the text, and put it between the page's `<!-- name -->` and `<!-- /name -->`."""
    print(text)
    if page:
        start, end = f"<!-- {name} -->", f"<!-- /{name} -->"
        old = page.read_text(encoding="utf-8")
        new, found = re.subn(f"(?s){start}.*{end}", lambda _: f"{start}\n\n{text}\n\n{end}", old)
        if not found:
            raise SystemExit(f"{page} has no {start} and {end}")
        page.write_text(new, encoding="utf-8")

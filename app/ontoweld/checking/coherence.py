"""Checks of the exact matches against the ontologies' axioms, by the rules of `matching.decide`."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ontoweld.checking.report import Finding
from ontoweld.checking.subject import Subject
from ontoweld.checking.terms import quoted
from ontoweld.evolution.wording import listed
from ontoweld.matching.decide.constraints import Constraints
from ontoweld.matching.decide.pairs import ScoredPairs, as_arrays
from ontoweld.matching.decide.reasons import ruled_out
from ontoweld.matching.decide.repair import repair
from ontoweld.progress import checked

_OTHER_LABELS = 0.9  # weighs a row down just enough that, of two in conflict, a namesake stays


def check_coherence(subject: Subject) -> Iterator[Finding]:
    """Exact matches of different kinds of entity, and those that make a class unsatisfiable."""
    if not subject.live_matches:
        return
    constraints = Constraints.from_alignment(
        subject.alignment, subject.source, subject.target, subject.options
    )
    constraints = replace(constraints, no_partner=(set(), set()))  # `rows` reports those.
    for pair, row in checked(subject.live_matches.items()):
        if reason := ruled_out(pair, constraints):
            one, two = subject.ends(row)
            problem = f"{one.name} is an exact match of {two.name}, but {reason.text}."
            advice = "Map to an entity of the same kind, or make it a related match."
            yield subject.finding("different_kinds", row, problem, advice)
    if subject.options.repair:
        yield from _incoherent(subject, constraints)


def _incoherent(subject: Subject, constraints: Constraints) -> Iterator[Finding]:
    """Only the rows that a repair would remove, since one wrong row conflicts with many others."""
    rows, labels1, labels2 = subject.live_matches, subject.source.labels, subject.target.labels
    borrowed = set(constraints.borrowed)
    pairs = [pair for pair in constraints.accepted if pair not in borrowed]
    weights = np.array([rows[pair].confidence for pair in pairs], np.float32)
    weights[[labels1[one].lower() != labels2[two].lower() for one, two in pairs]] *= _OTHER_LABELS
    scored = ScoredPairs(*as_arrays(pairs), weights)
    harms = repair(scored, np.arange(len(pairs)), replace(constraints, accepted=[]), threshold=0)
    for pair in filter(harms.__contains__, pairs):
        others = [rows[other] for other in harms[pair].others if other in rows]
        one, two = subject.ends(rows[pair])
        named = [
            " = ".join(end.name for end in subject.ends(row))
            + f" (line {row.line})" * bool(row.line)
            for row in others
        ]
        problem = (
            f"{one.name} = {two.name}{f', together with {listed(named)},' if others else ''} puts "
            f"{quoted(harms[pair].unsatisfiable)} under two classes that are disjoint."
        )
        which = (
            f"this row or {'one of those' if others[1:] else 'that one'}" if others else "the row"
        )
        advice = f"Remove {which}, or make it a close or related match."
        yield subject.finding(
            "incoherent", rows[pair], problem, advice, error=True, other_rows=others
        )

"""Made-up alignments of related things, in which a term's partners follow from its place.

Catalogues are mapped like this: each product of a category falls under the same regulations.
"""

from dataclasses import replace
from random import Random

from ontoweld.training.changes.generated.drafts import Draft, Side
from ontoweld.training.changes.generated.edits import Partners


def with_categories(draft: Draft, random: Random) -> Draft:
    """The draft as it is or, half of the time, with most terms linked to a few categories."""
    if random.random() < 0.5:
        return draft
    categories = random.sample(sorted(draft), max(3, len(draft) // random.randint(10, 40)))
    linked = random.uniform(0.5, 0.95)

    def links(number: int) -> tuple[int, ...]:
        count = random.randint(1, 3) if random.random() < linked and number not in categories else 0
        return tuple(random.sample(categories, count))

    return {number: replace(term, links=links(number)) for number, term in draft.items()}


class Rule:
    """A source term has the partners of what it links to, or else its parents' and its own."""

    def __init__(self, source: Draft, target: Draft, random: Random) -> None:
        self.random = random
        linked = sum(any(each in source for each in term.links) for term in source.values())
        self.by_links = 2 * linked > len(source) and random.random() < 0.8
        self.strictness = random.uniform(0.5, 1) if self.by_links else random.uniform(0, 0.7)
        """The probability that curators keep to the rule when a term's links are edited."""
        used = random.sample(sorted(target), max(5, int(len(target) * random.uniform(0.1, 0.8))))
        most, own = random.randint(1, 5), random.uniform(0.1, 0.9) * (not self.by_links)
        self.handed_on = {n: random.sample(used, random.randint(1, most)) for n in source}
        self.own = {
            n: random.sample(used, random.randint(1, 3)) for n in source if random.random() < own
        }
        self.following = {n for n in source if random.random() < self.strictness**0.5}

    def implied(self, draft: Draft, number: int) -> set[int]:
        term = draft[number]
        givers = (term.links if self.by_links else term.parents) if number in self.following else ()
        return {each for giver in givers for each in self.handed_on.get(giver, ())}

    def apply(self, draft: Draft) -> Partners:
        found = {n: self.implied(draft, n) | {*self.own.get(n, ())} for n in draft}
        return {number: partners for number, partners in found.items() if partners}

    def follow(self, side: Side, original: Draft, before: Partners, after: Partners) -> None:
        """Give the terms whose links differ from the `original`'s the partners that follow."""
        for draft, partners in ((side.old, before), (side.new, after)):
            for number in original:
                if number in draft and not draft[number].deprecated:
                    was, now = self.implied(original, number), self.implied(draft, number)
                    if was != now and self.random.random() < self.strictness:
                        partners[number] = partners.get(number, set()) - was | now

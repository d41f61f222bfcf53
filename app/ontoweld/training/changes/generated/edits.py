"""The edits of a made-up release, and what curators do to the alignment about each.

Both versions start as the same real ontology. What is new in the release is taken out of the old
version, so that new terms have real names, places and partners. The rest is done to the new one.

The probabilities written out below only choose among the forms of an edit, so that each form is
met. They are not tuned.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from random import Random

from ontoweld.training.changes.generated.drafts import Draft, Side, Term, branch, children_of

Partners = dict[int, set[int]]
"""An alignment, from the terms of the edited side to those of the other."""

_LARGEST_NEW_BRANCH = 30  # about what an editor adds in one go
_MODIFIERS = ("primary", "adult", "familial", "lateral", "generic", "acquired", "inner", "former")
_PHRASES = ("The", "Any kind of", "This term is used, as elsewhere in the vocabulary, for:")


@dataclass(frozen=True)
class Curators:
    """How one release's curators behave. Each is a probability."""

    diligence: float
    """That they map a new term that has a partner."""
    tidiness: float
    """That they act on a correspondence that the release has broken or outdated."""
    attention: float
    """That they revise a term's correspondences just because they are editing it."""


@dataclass
class Editor:
    """Edits one side. A term takes part in one edit at most."""

    side: Side
    other: Draft
    before: Partners
    after: Partners
    curators: Curators
    equivalences: bool
    """Otherwise the alignment links related things, and a term may have many partners."""
    random: Random

    def __post_init__(self) -> None:
        self.children = children_of(self.side.new)
        self.unedited = self.random.sample(sorted(self.side.new), len(self.side.new))
        self.edited: set[int] = set()

    def take(self, share: float, fits: Callable[[int], object] = lambda _: True) -> Iterator[int]:
        """Up to this share of the terms, of those that fit and have had no edit."""
        count = int(share * len(self.unedited) + self.random.random())
        for number in self.unedited:
            if count and number not in self.edited and fits(number):
                count -= 1
                self.edited.add(number)
                yield number

    def happens(self, probability: float) -> bool:
        return self.random.random() < probability

    def relatives(self, number: int) -> list[int]:
        """Its parents and siblings that have had no edit."""
        parents = self.side.new[number].parents
        siblings = [each for parent in parents for each in self.children[parent]]
        return [n for n in (*parents, *siblings[:3]) if n != number and n not in self.edited]

    def change(self, draft: Draft, number: int, **fields: object) -> None:
        if number in draft:
            draft[number] = replace(draft[number], **fields)  # type: ignore[arg-type]

    def bypass(self, draft: Draft, number: int) -> None:
        """Put the term's children under its parents."""
        for child in self.children[number]:
            if child in draft and number in (parents := draft[child].parents):
                above = {*parents, *draft[number].parents} - {number, child}
                self.change(draft, child, parents=tuple(sorted(above)))

    def introduce(self, number: int) -> None:
        """Make the term new in this release."""
        self.edited.add(number)
        self.bypass(self.side.old, number)
        del self.side.old[number]
        self.side.late.append(number)
        self.before.pop(number, None)
        if not self.happens(self.curators.diligence):
            self.after.pop(number, None)

    def add(self, share: float) -> None:
        """New leaves, new siblings, new groupings and whole new branches."""
        for number in self.take(share / 2):
            below = branch(self.children, number)
            batch = self.relatives(number)[1:] if len(below) == 1 else below
            self.introduce(number)
            if len(batch) <= _LARGEST_NEW_BRANCH and self.happens(0.4):
                for each in batch:
                    if each not in self.edited:
                        self.introduce(each)

    def split(self, share: float) -> None:
        """A new term takes a partner over from a relative, which may have had its name too."""
        for number in self.take(share, lambda n: self.before.get(n) and self.relatives(n)):
            relative = self.random.choice(self.relatives(number))
            self.edited.add(relative)
            partners = self.before[number]
            self.introduce(number)
            if self.equivalences and self.happens(0.7):
                self.before.pop(relative, None)
                self.after.pop(relative, None)
            self.before.setdefault(relative, set()).update(partners)
            if number not in self.after:
                self.after.setdefault(relative, set()).update(partners)
            if self.happens(0.4):
                self.change(self.side.old, relative, label=self.side.new[number].label)

    def retire(self, share: float, mapped: bool) -> None:
        """Deprecate or delete terms, or merge them into a relative."""
        deletes, merges = self.happens(0.2), self.random.random()
        for number in self.take(share, lambda n: bool(self.before.get(n)) == mapped):
            relatives = self.relatives(number)
            heir = self.random.choice(relatives) if relatives and self.happens(merges) else None
            self.bypass(self.side.new, number)
            label = self.side.new.pop(number).label
            if not deletes:
                self.side.new[number] = Term(f"obsolete {label}", deprecated=True, successor=heir)
            if heir is not None:
                self.edited.add(heir)
            if mapped and self.happens(self.curators.tidiness):
                partners = self.after.pop(number, set())
                if heir is not None and self.happens(0.3 if self.after.get(heir) else 0.8):
                    self.after.setdefault(heir, set()).update(partners)

    def move(self, share: float) -> None:
        """Another parent, one more, or one fewer."""
        for number in self.take(share, lambda n: self.side.new[n].parents):
            parents = self.side.new[number].parents
            near = [
                *self.relatives(number),
                *self.side.new.get(parents[0], Term("")).parents,
                self.random.choice(self.unedited),
            ]
            moved = {*parents[self.happens(0.6) :], self.random.choice(near)} - {number}
            draft = self.random.choice((self.side.old, self.side.new))
            self.change(draft, number, parents=tuple(sorted(moved)))
            self.attend(number)

    def relink(self, share: float) -> None:
        """A link more, or one fewer."""
        linked = sorted({each for term in self.side.new.values() for each in term.links})
        for number in self.take(share if linked else 0):
            links = {*self.side.new[number].links} ^ {self.random.choice(linked)}
            draft = self.side.old if self.happens(0.2) else self.side.new
            self.change(draft, number, links=tuple(sorted(links)))

    def rename(self, share: float) -> None:
        """Another name for the same thing, which may be the one by which its partner is found."""
        for number in self.take(share):
            term = self.side.new[number]
            words = term.label.split()
            label = self.random.choice(
                [
                    *term.synonyms,
                    term.label.swapcase(),
                    "-".join(words),
                    f"{term.label} (term)",
                    ", ".join([words[-1], " ".join(words[:-1])]),
                    "".join(word[0] for word in words).upper(),
                ]
            )
            if self.happens(0.3):
                self.change(self.side.old, number, synonyms=term.synonyms[1:] or (label,))
            else:
                self.change(self.side.old, number, label=label)
            if self.equivalences and self.happens(self.curators.attention):
                self.before.pop(number, None)
            self.attend(number)

    def narrow(self, share: float) -> None:
        """A name with another meaning, so that the partner may no longer fit."""
        for number in self.take(share, self.before.get):
            label = self.side.new[number].label
            narrower = [f"{self.random.choice(_MODIFIERS)} {label}", f"{label} 1"]
            self.change(self.side.new, number, label=self.random.choice(narrower), synonyms=())
            if self.equivalences and self.happens(self.curators.tidiness / 4):
                self.after.pop(number, None)

    def reword(self, share: float) -> None:
        """A definition that is touched up, or written anew."""
        for number in self.take(share):
            words = (self.side.new[number].definition or self.side.new[number].label).split()
            kept = self.random.random() ** 0.3
            shorter = " ".join(word for word in words[1:] if self.happens(kept))
            self.change(self.side.new, number, definition=" ".join(words))
            self.change(self.side.old, number, definition=shorter)
            self.attend(number, 2 - kept * 1.5)

    def restyle(self, share: float) -> None:
        """The same edit of many terms, made by a script: a phrase, or one more parent."""
        phrase, parent = self.random.choice(_PHRASES), self.random.choice(self.unedited)
        regroups = self.happens(0.4)
        for number in self.take(share * self.happens(0.5), lambda n: n != parent):
            term = self.side.new[number]
            if regroups:
                self.change(self.side.new, number, parents=(*term.parents, parent))
            else:
                self.change(self.side.new, number, definition=f"{phrase} {term.definition}")

    def take_in(self, share: float) -> None:
        """Import terms of a third ontology. They have namesakes on the other side, unmapped."""
        count = min(int(share * len(self.unedited)), len(self.other))
        first = max(self.side.old | self.side.new) + 1
        for number, each in enumerate(self.random.sample(sorted(self.other), count), first):
            parent = self.random.choice(
                [*range(first, number)[-5:], self.random.choice(self.unedited)]
            )
            self.side.new[number] = Term(self.other[each].label, parents=(parent,), imported=True)
            if number < first + count // 4:
                self.side.old[number] = self.side.new[number]

    def attend(self, number: int, weight: float = 1.0) -> None:
        if self.happens(self.curators.attention * weight):
            self.revise(number)

    def revise(self, number: int) -> None:
        """An edit of the alignment that the release does not call for."""
        partners = sorted(self.before.get(number, ()))
        if not partners:
            if not self.equivalences and self.happens(0.5):
                self.after.setdefault(number, set()).add(self.random.choice(list(self.other)))
            return
        near = self.other.get(partners[0], Term("")).parents or tuple(self.other)
        if self.equivalences:
            self.before[number] = {self.random.choice(near)}
        elif self.happens(0.3):
            self.after.get(number, set()).discard(partners[0])
        else:
            self.after.setdefault(number, set()).add(self.random.choice(near))

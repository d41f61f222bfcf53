"""More pairs of names, made from labelled ones by edits whose effect on the meaning is known."""

from collections.abc import Callable, Sequence
from random import Random
from string import ascii_lowercase, ascii_uppercase

from ontoweld.matching.differences.kinds import Difference
from ontoweld.matching.names.normalise import LITTLE_WORDS, PREPOSITIONS
from ontoweld.training.name_pairs import NamePair

Made = tuple[Difference, str, str] | None
Edit = Callable[[NamePair, NamePair, Random], Made]
"""From a labelled pair and another of its domain to a new one, or None if it does not apply."""


def _typo(pair: NamePair, _: NamePair, random: Random) -> Made:
    words = pair.name1.split()
    place = random.randrange(len(words))
    word = words[place]
    if len(word) < 5 or not word.isalpha() or not word[1:].islower():
        return None
    at = random.randrange(1, len(word) - 1)
    letter = random.choice("aeiou" if word[at] in "aeiou" else ascii_lowercase)
    middle = random.choice(
        [word[at + 1], 2 * word[at] + word[at + 1], word[at + 1] + word[at], letter + word[at + 1]]
        + [word[at] + letter + word[at + 1]] * (random.random() < 0.5)
    )
    words[place] = word[:at] + middle + word[at + 2 :]
    if len(word) > 6 and random.random() < 0.25:  # as it sounds: up to two other vowels
        letters, vowels = list(word), [n for n in range(1, len(word)) if word[n] in "aeiouy"]
        for at in random.sample(vowels, min(len(vowels), random.randint(1, 2))):
            letters[at] = random.choice(["a", "e", "i", "o", "u", "y", "ai", "ea"])
        words[place] = "".join(letters)
    return (Difference.TYPO, pair.name1, " ".join(words)) if words[place] != word else None


def _umlaut(pair: NamePair, _: NamePair, random: Random) -> Made:
    vowel, marked = random.choice([("a", "ä"), ("o", "ö"), ("u", "ü")])
    root = random.choice("BGHKLMRS") + vowel + "".join(random.choices("lnrgm", k=2))
    name = f"{root}{random.choice(['er', 'en', 'berg', 'ler'])} {pair.name1.split()[-1]}"
    return Difference.FORM, name.replace(vowel, marked, 1), name.replace(vowel, f"{vowel}e", 1)


def _restyled(pair: NamePair, _: NamePair, random: Random) -> Made:
    name, words = pair.name1, pair.name1.split()
    if len(name) < 4 or not name.islower() or not "".join(words).isalpha():
        return None
    styles = [f"{name}s".upper(), f"{name}s", f"the {name}"]
    if len(words) > 1 and PREPOSITIONS.isdisjoint(words):
        rest = " ".join(words[:-1])
        styles += ["".join(words), f"{words[-1]}, {rest}", f"{words[-1]} of {rest}"]
        styles += [f"{words[-1]} ({rest})", f"{words[-1]} of the {rest}"]
    return Difference.FORM, name, random.choice(styles)


def _modifiers_swapped(pair: NamePair, _: NamePair, random: Random) -> Made:
    """ "liver right lobe" is "right liver lobe": the head stays."""
    *modifiers, head = words = pair.name1.split()
    if len(words) < 3 or not "".join(words).isalpha() or not LITTLE_WORDS.isdisjoint(words):
        return None
    return Difference.FORM, pair.name1, " ".join([*modifiers[1:], modifiers[0], head])


def _regrouped(pair: NamePair, other: NamePair, random: Random) -> Made:
    """Words cross an "of" and mean the same: "left lobe of lung" is "lobe of the left lung"."""
    words, last = pair.name1.lower().split(), other.name1.split()[-1].lower()
    if len(words) not in (2, 3) or not "".join([*words, last]).isalpha() or last in words:
        return None
    if not LITTLE_WORDS.isdisjoint(words):
        return None
    first, rest, the = words[0], " ".join(words[1:]), random.choice(["", "the "])
    forms = [(f"{first} {rest} of {last}", f"{rest} of {the}{first} {last}")] * 2
    forms += [(f"{rest} of {first} {last}", f"{last} of {the}{rest} of {first}")]
    forms += [(f"{rest} of {first} {last}", f"{last} of {the}{first} {rest}")]
    forms += [(f"{rest} in {last}", f"{rest} ({last})")]
    return Difference.FORM, *random.choice(forms)


def _initials_in_brackets(pair: NamePair, _: NamePair, random: Random) -> Made:
    name, words = pair.name1, pair.name1.split()
    if len(words) < 2 or not "".join(words).isalpha():
        return None
    initials = "".join(word[0] for word in words).upper()
    other = random.choice([name, f"{name} ({pair.parent})"])
    return Difference.REDUNDANT, f"{name} ({initials})", other


def _coded(pair: NamePair, other: NamePair, random: Random) -> Made:
    name, number = pair.name1, random.randrange(10, 100)
    code = random.choice(
        [f"{random.choice(ascii_uppercase)}{number}"] * 2
        + [f"{random.choice(ascii_uppercase)}{number}.{random.randrange(10)}"]
        + [f"{number}.{random.randrange(100):02}", str(random.randrange(1000, 100_000))]
    )
    forms = [f"{code} {name}"] * 3 + [f"{code} - {name}", f"{code}: {name}", f"{name} [{code}]"]
    forms += [f"{name} NOS", f"{name}, NOS", f"{name}, unspecified", f"unspecified {name}"]
    forms += [f"{name}, not otherwise specified", f"{name} ({pair.parent})"]
    forms += [f"{pair.parent}{joint}{name}" for joint in (" > ", ": ", " / ", " -- ")]
    return Difference.REDUNDANT, name, random.choice(forms)


def _numbered(pair: NamePair, _: NamePair, random: Random) -> Made:
    one, two = random.sample(range(1, random.choice([6, 30, 200])), 2)
    if random.random() < 0.15:
        return Difference.NUMBER, f"(+)-{pair.name1}", f"(-)-{pair.name1}"
    letter1, letter2 = random.sample("BCDEFGHS", 2)
    ends = [(f"{one}", f"{two}"), (f"type {one}", f"type {two}"), (f"< {one}", f"> {one}")]
    ends += [(f"{one}.{two}", f"{two}.{one}"), (f"{one}+", f"{one}-"), ("", f"{one % 9 + 1}")]
    ends += [(letter1, letter2), ("", letter1), (f"{letter1}+", f"{letter1}-")]
    end1, end2 = random.choice(ends)
    return Difference.NUMBER, f"{pair.name1} {end1}".strip(), f"{pair.name1} {end2}"


def _symbol(pair: NamePair, _: NamePair, random: Random) -> Made:
    """A unit with two prefixes, or a human gene's symbol and a mouse's."""
    unit, prefix = random.choice(["W", "V", "g", "m", "Pa", "Hz", "J", "s"]), random.choice("mp")
    gene = "".join(random.choices(ascii_uppercase, k=random.randrange(2, 5)))
    gene += str(random.randrange(1, 10))
    one, two = random.choice([(prefix + unit, prefix.upper() + unit), (gene, gene.capitalize())])
    start = random.choice(["", f"{pair.name1} "])
    return Difference.CASE, start + one, start + two


def _qualified(pair: NamePair, other: NamePair, random: Random) -> Made:
    if pair.parent == other.parent or "(" in pair.name1:
        return None
    one, two = (random.choice([p.parent, p.name2.split()[-1]]) for p in (pair, other))
    return Difference.QUALIFIER, f"{pair.name1} ({one})", f"{pair.name1} ({two})"


def _turned(pair: NamePair, other: NamePair, random: Random) -> Made:
    one, two = pair.name1.split()[-1], other.name1.split()[-1]
    joint = random.choice(["to", "of", "per", "in", "for", "and", "or"])
    if one == two:
        return None
    kind = Difference.FORM if joint in ("and", "or") else Difference.REVERSED
    end = random.choice(["", f" {pair.parent}"]) if joint == "to" else ""
    return kind, f"{one} {joint} {two}{end}", f"{two} {joint} {one}{end}"


def _in_context(pair: NamePair, other: NamePair, random: Random) -> Made:
    """The same difference within a longer name."""
    if pair.kind in (Difference.REDUNDANT, Difference.QUALIFIER, Difference.CASE):
        return None
    word = other.name1.split()[-1].lower()
    if pair.kind == Difference.RELATED or random.random() < 0.5:
        return pair.kind, f"{word} {pair.name1}", f"{word} {pair.name2}"
    return pair.kind, f"{pair.name1} {word}", f"{pair.name2} {word}"


def _combined(pair: NamePair, other: NamePair, random: Random) -> Made:
    """Two differences, one of them harmless, make the graver of the two."""
    harmless = (Difference.FORM, Difference.SYNONYM, Difference.ABBREVIATION)
    if other.kind not in harmless or pair.kind in (Difference.REDUNDANT, Difference.QUALIFIER):
        return None
    if len(f"{pair.name1} {other.name1} {pair.name2} {other.name2}".split()) > 9:
        return None
    return max(pair.kind, other.kind), f"{other.name1} {pair.name1}", f"{other.name2} {pair.name2}"


def _unrelated(pair: NamePair, other: NamePair, random: Random) -> Made:
    """Most candidates are neither variants nor near misses, but just other things."""
    if set(pair[1:3]) & set(other[1:3]):
        return None
    end = random.choice(["", f" {pair.parent.split()[-1]}"])
    return Difference.SIBLING, pair.name1 + end, other.name2 + end


# For each labelled pair, how often each edit is tried: more for kinds that few files have.
EDITS: dict[Edit, float] = {
    _typo: 0.3,
    _umlaut: 0.01,
    _restyled: 0.1,
    _modifiers_swapped: 0.25,
    _regrouped: 0.08,
    _initials_in_brackets: 0.03,
    _coded: 0.06,
    _numbered: 0.05,
    _symbol: 0.02,
    _qualified: 0.03,
    _turned: 0.04,
    _unrelated: 0.15,
}
LONGER: dict[Edit, float] = {_in_context: 0.5, _combined: 0.8}
"""These make names that no one would write, so they teach the kinds but are put in no task."""


def generate(pairs: Sequence[NamePair], edits: dict[Edit, float], random: Random) -> list[NamePair]:
    """New pairs from one domain's."""
    return [
        NamePair(*made, pair.parent)
        for pair in pairs
        for edit, share in edits.items()
        if pair.exact and not pair.language1 and random.random() < share
        if (made := edit(pair, random.choice(pairs), random))
    ]

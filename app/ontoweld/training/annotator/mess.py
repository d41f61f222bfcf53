"""Names spoilt in the ways in which real lists of terms are."""

from collections.abc import Callable
from random import Random
from string import ascii_lowercase, ascii_uppercase

from ontoweld.matching.names.normalise import LITTLE_WORDS

Spoiler = Callable[[str, Random], str]
"""Gives the name as it is if it does not apply."""

_UNITS = ("mg/dL", "mmol/L", "kg", "cm", "%", "U/L", "mmHg", "g/l", "10^9/L", "ml/min", "°C")
_REMARKS = ("left", "see notes", "m/f/d", "old", "confirmed", "other", "2019", "part-time", "?")
_FILLERS = ("{} NOS", "{}, unspecified", "{}, other", "{} n.e.c.", "{}, general", "the {}", "{} *")
_DENIALS = ("no {}", "not {}", "non-{}", "without {}", "{}: none", "denies {}", "{} ruled out")
_PLACEHOLDERS = ("n/a", "NA", "unknown", "tbd", "none", "null", "other", "see above", "total", "-")


def _in_a_word(change: Spoiler, shortest: int) -> Spoiler:
    def spoil(name: str, random: Random) -> str:
        words = name.split()
        if places := [n for n, w in enumerate(words) if len(w) >= shortest and w.isalpha()]:
            place = random.choice(places)
            words[place] = change(words[place], random)
        return " ".join(words)

    return spoil


def _slip(word: str, random: Random) -> str:
    at = random.randrange(random.random() < 0.9, len(word) - 1)
    one, two = word[at], word[at + 1]
    letter = random.choice("aeiouy" if one in "aeiouy" else ascii_lowercase)
    wrong = random.choice([two, one + one + two, two + one, letter + two, one + letter + two])
    return word[:at] + wrong + word[at + 2 :]


def _clipped(word: str, random: Random) -> str:
    return word[: random.randint(3, max(3, len(word) * 2 // 3))] + random.choice(["", "."])


def _contracted(word: str, random: Random) -> str:
    consonants = [letter for letter in word[1:] if letter not in "aeiou"]
    return word[0] + "".join(consonants[: random.randint(2, 4)])


def _all_clipped(name: str, random: Random) -> str:
    return " ".join(
        _clipped(word, random) if len(word) > 6 and word.isalpha() else word
        for word in name.split()
    )


def _truncated(name: str, random: Random) -> str:
    """As by a field of fixed width."""
    return name[: -random.randint(1, len(name) // 4)].rstrip() if len(name) >= 12 else name


def _initials(name: str, random: Random) -> str:
    words = [word for word in name.split() if word.lower() not in LITTLE_WORDS]
    if len(words) < 3 or not "".join(words).isalpha():
        return name
    size = random.randint(2, min(len(words), 4))
    at = random.choice([0, len(words) - size])
    words[at : at + size] = ["".join(word[0] for word in words[at : at + size]).upper()]
    return " ".join(words)


def _inverted(name: str, random: Random) -> str:
    head, of, rest = name.partition(" of ")
    if not of:
        rest, _, head = name.rpartition(" ")
    return random.choice(["{}, {}", "{} - {}", "{} ({})"]).format(head, rest) if rest else name


def _respaced(name: str, random: Random) -> str:
    if " " in name or len(name) < 8:
        return name.replace(" ", "", 1)
    at = random.randint(3, len(name) - 3)
    return f"{name[:at]} {name[at:]}"


def _coded(name: str, random: Random) -> str:
    letter, number = random.choice(ascii_uppercase), random.randrange(10, 100)
    codes = [f"{letter}{number}", f"{letter}{number}.{number % 7}", f"{number}{letter.lower()}"]
    codes += [str(random.randrange(100, 10**6)), f"{number}-{random.randrange(9999)}"]
    codes += [
        f"{letter}{random.choice(ascii_uppercase)}-{number}",
        f"{number}{number % 9}.{number}",
    ]
    code = random.choice(codes)
    form = random.choice(["{0} {1}", "{0} {1}", "{0} - {1}", "{0}: {1}", "{1} [{0}]", "{1} {0}"])
    return form.format(code, name)


def _measured(name: str, random: Random) -> str:
    form = random.choice(["{0} ({1})", "{0} [{1}]", "{0}, {1}", "{0} {1}", "{0} {2} {1}"])
    return form.format(name, random.choice(_UNITS), random.randrange(200))


def _remarked(name: str, random: Random) -> str:
    initials = "".join(word[0] for word in name.split()).upper()
    forms = [f"{name} ({random.choice(_REMARKS)})", random.choice(_FILLERS).format(name)]
    return random.choice(forms * 2 + [f"{name} ({initials})", f"{initials} ({name})"])


_typo = _in_a_word(_slip, 5)
SPOILERS: dict[str, Spoiler] = {
    "typo": _typo,
    "two typos": lambda name, random: _typo(_typo(name, random), random),
    "truncation": _truncated,
    "clipped word": _in_a_word(_clipped, 6),
    "clipped words": _all_clipped,
    "contraction": _in_a_word(_contracted, 7),
    "initials": _initials,
    "inversion": _inverted,
    "spaces": _respaced,
    "code": _coded,
    "unit": _measured,
    "remark": _remarked,
}
_TWICE = 0.15  # the share of names that are spoilt in two ways


def spoilt(name: str, random: Random) -> str:
    """The name with some mess that leaves its meaning as it is."""
    for spoil in random.sample(list(SPOILERS.values()), 1 + (random.random() < _TWICE)):
        name = spoil(name, random)
    return random.choice([name, name, name.upper(), name.lower()])


def placeholder(random: Random) -> str:
    """What stands in a cell that has no term."""
    letters = " ".join(random.choices(ascii_lowercase, k=random.randint(1, 2)))
    return random.choice([random.choice(_PLACEHOLDERS), letters, str(random.randrange(2000))])


def denied(name: str, random: Random) -> str:
    return random.choice(_DENIALS).format(name)

"""A glossary, from a teacher's vectors of words and from texts in two languages.

The teacher says which English terms lie nearest to each word. That is the prior of a word alignment
(IBM model 1) over the texts, whose counts outweigh it where a word is common.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from rapidfuzz.distance import Indel
from rapidfuzz.process import cpdist
from scipy.special import expit, softmax

from ontoweld.matching.languages.glossary import HEAD, Endings, Glossary, Senses
from ontoweld.matching.languages.reading import GRAMMAR, LONGEST_PHRASE, Reader
from ontoweld.matching.languages.spelling import as_heard, words_of
from ontoweld.matching.names.normalise import stem
from ontoweld.ontology.arrays import Floats, Ints, crossed, number, starts_of, unit
from ontoweld.training.languages.parallel import Parallel, little_words

Counts = dict[str, Counter[str]]
"""For each entry, how much speaks for each English term."""

# The teacher's ranking, and the weight of each source. They were tried on the model-translated
# cases, whose results change little with any of them.
NEAREST = 16  # English terms considered for a word
HUBNESS = 0.5  # of a term's mean cosine to its nearest words; some terms are near everything
TEMPERATURE = 0.035  # the lead in cosine that makes a term e times as likely
SPELLING = 0.06  # added to the cosine of a term that is spelt as the word is
RARITY = 0.01  # taken off for each factor of e in a term's rank
PHRASE = 0.03  # taken off for two words, which the teacher finds near either
TRUSTED = 0.8  # the cosine at which the teacher counts half
PRIOR = 1.0  # how many sightings the teacher counts as at most
FOOLED = 0.02  # what is left of that if it gives a word as itself, and dictionaries disagree
DAMPING = 0.7  # the power of the counts, so that a text's favourite sense leaves room for others
DOUBT = 0.2  # sightings of senses that no source has
INHERITED = 0.5  # of a dictionary form's sightings, by each of its forms
IN_COMPOUNDS = 0.5  # of a compound's or a phrase's, by its parts
AS_ALONE = 3.0  # sightings that a word's own senses count as, where it ends a compound
# More of each is better, and these fill the room that the weights have.
MORE_ENTRIES = 14_000  # beside the teacher's words
MOST_SENSES = 8
LEAST_LIKELIHOOD = 0.07  # beside the likeliest sense

_TRUST_SCALE = 0.1  # of cosine, for each unit of log-odds
_COMMONEST = 300  # terms, which are not told apart by their ranks
_SECOND_SPELLING = 0.4  # the weight of a rarer word that differs only in its accents
_FIRST_SENSE = 0.6  # of a little word
_ROUNDS = 4  # of the alignment, which has settled by then
_UNSEEN = 0.003  # the probability of a sense that nothing has suggested yet
_UNLINKED = 0.03  # that of a word having no counterpart
_LEAST_COUNT = 0.1
_LEAST_AS_HEAD = 0.5  # more than one compound gives, since that may be an idiom
_LONGEST_SENSE, _LONGEST_ALIGNED = 3, 20  # words
_ROWS_AT_ONCE = 2048


class Phrase(NamedTuple):
    foreign: Sequence[str]
    english: Sequence[str]
    weight: float
    in_parts: bool = False
    """It is an entry, which is aligned only for what its parts mean in it."""


@dataclass(frozen=True)
class Taught:
    """Words as they are written, the commonest first, and the teacher's vector of each."""

    words: Sequence[str]
    vectors: Floats


def nearest_terms(foreign: Taught, english: Taught) -> Counts:
    """Each word's probabilities by the teacher alone."""
    words, terms = (
        torch.from_numpy(unit(side.vectors - side.vectors.mean(0))).bfloat16()
        for side in (foreign, english)
    )
    found = [(part @ terms.T).topk(NEAREST) for part in torch.split(words, _ROWS_AT_ONCE)]
    cosines, near = (torch.cat(column).float().numpy() for column in zip(*found, strict=True))
    hubness = torch.cat(
        [
            (part @ words.T).topk(NEAREST // 2).values.float().mean(1)
            for part in torch.split(terms, _ROWS_AT_ONCE)
        ]
    ).numpy()
    return _chances(foreign, english, cosines, near.astype(np.int64), hubness)


def _chances(
    foreign: Taught, english: Taught, cosines: Floats, near: Ints, hubness: Floats
) -> Counts:
    """From each word's `near` terms and their `cosines`. They add up to how far it is trusted."""
    keys, texts = ([" ".join(name) for name in words_of(side.words)] for side in (foreign, english))
    heard1, heard2 = (np.array(list(map(as_heard, side)), object) for side in (keys, texts))
    spelling = cpdist(
        np.repeat(heard1, NEAREST), heard2[near.ravel()], scorer=Indel.normalized_similarity
    )
    is_phrase = np.array([" " in text for text in texts])
    cost = (
        HUBNESS * hubness
        + RARITY * np.log(np.arange(len(texts)).clip(_COMMONEST))
        + PHRASE * is_phrase
    )
    chances = softmax(
        (cosines - cost[near] + SPELLING * spelling.reshape(near.shape) ** 2) / TEMPERATURE, axis=1
    )
    chances *= expit((cosines.max(1, keepdims=True) - TRUSTED) / _TRUST_SCALE)
    counts: Counts = defaultdict(Counter)
    for key, terms, own in zip(keys, near.tolist(), chances.tolist(), strict=True):
        share = _SECOND_SPELLING if key in counts else 1
        least = min(_UNSEEN, max(own))
        for term, chance in zip(terms, own, strict=True):
            if chance >= least:
                counts[key].update({texts[term]: share * chance})
    return {key: own for key, own in counts.items() if key}


def estimate(
    language: str,
    prior: Counts,
    texts: Sequence[Parallel],
    endings: Endings,
    look_alikes: Sequence[tuple[str, str]] = (),
) -> dict[str, Senses]:
    """Each entry's senses, from the teacher's `prior` and the texts.

    `look_alikes` are words, each with an English one that it does not mean.
    """
    as_glossary = partial(_glossary, language, endings)
    grammar = {
        _key(word): [(sense, _FIRST_SENSE / rank) for rank, sense in enumerate(senses, 1)]
        for word, senses in little_words(language)
    }
    counts, phrases, listed = _sorted_out(language, texts, prior)
    counts = _worth_listing(counts, prior, as_glossary)
    prior = {
        key: _unfooled(key, own, counts[key]) if key in listed else own.copy()
        for key, own in prior.items()
    }

    start = _mixed(prior, counts) | grammar
    glossary = as_glossary(start)
    reader = Reader(glossary)

    @cache
    def lemma(unit: str) -> str:
        return next(iter(glossary.lemmas_of(word := unit.removeprefix(HEAD))), word)

    compounds = [
        each._replace(foreign=[*parts[:-1], HEAD + parts[-1]])
        for each in phrases
        if each.in_parts and len(each.foreign) == 1 and (parts := glossary.parts_of(*each.foreign))
    ]
    phrases = [
        each._replace(foreign=list(map(lemma, reader.units_in(each.foreign, each.in_parts))))
        for each in phrases
    ]
    phrases = [each for each in phrases if len(each.foreign) > 1 or not each.in_parts]
    for (key, term), count in _aligned(phrases, start).items():
        if key in start and not term.isdigit():
            counts[key].update({term: count})

    # Dictionaries list only dictionary forms, whose senses the other forms have too.
    for key in sorted(prior.keys() - listed):
        for entry, share in glossary.by_endings([key]).items():
            if entry in listed:
                counts[key].update(
                    {term: INHERITED * share * n for term, n in counts[entry].items()}
                )
    for word, alike in look_alikes:
        for own in (side.get(_key(word), Counter()) for side in (prior, counts)):
            for term in [term for term in own if stem(term) == stem(alike.lower())]:
                del own[term]
    senses = _mixed(prior, counts) | grammar
    return senses | _heads(compounds, senses)


def _heads(compounds: Sequence[Phrase], senses: Mapping[str, Senses]) -> dict[str, Senses]:
    """The entries of the words that mean more at the end of a compound than they do alone."""
    heads = {each.foreign[-1] for each in compounds}
    alone = {head: senses.get(head.removeprefix(HEAD), ()) for head in heads}
    counts: Counts = defaultdict(Counter)
    for (key, term), count in _aligned(compounds, {**senses, **alone}).items():
        if key in heads and term not in GRAMMAR and count >= _LEAST_AS_HEAD:
            counts[key].update({term: count})
    prior = {
        head: Counter({term: AS_ALONE * chance for term, chance in alone[head]})
        for head, seen in counts.items()
        if seen.keys() - dict(alone[head]).keys()
    }
    return _mixed(prior, {head: counts[head] for head in prior})


def _sorted_out(
    language: str, texts: Sequence[Parallel], prior: Counts
) -> tuple[Counts, list[Phrase], set[str]]:
    """The counts of the texts that are entries, the others, and the entries of dictionaries."""
    foreign, english = words_of([t.foreign for t in texts]), words_of([t.english for t in texts])
    singular = {stem(term): term for own in prior.values() for term in own}
    counts: Counts = defaultdict(Counter)
    phrases, listed = [], set()
    for text, first, words in zip(texts, foreign, english, strict=True):
        second = [word if word in GRAMMAR else singular.get(stem(word), word) for word in words]
        key = " ".join(first)
        is_one_word = len(first) == 1 or (language == "zh" and key in prior)
        is_short = 0 < len(second) <= _LONGEST_SENSE and 0 < len(first) <= LONGEST_PHRASE
        has_number = any(map(str.isdigit, [*first, *second]))
        if is_short and (is_one_word or text.is_entry) and not has_number:
            counts[key].update({" ".join(second): text.weight})
            listed |= {key} if text.is_entry else set()
            if len(second) > 1:
                phrases.append(Phrase(first, second, IN_COMPOUNDS * text.weight, in_parts=True))
        elif first and second and not text.is_entry:
            phrases.append(Phrase(first, second, text.weight))
    return counts, phrases, listed


def _unfooled(word: str, taught: Counter[str], seen: Counter[str]) -> Counter[str]:
    """The teacher reads a word that looks English as English, even where no dictionary does."""
    is_fooled = word == taught.most_common(1)[0][0] and word not in seen
    return Counter({term: p * (FOOLED if is_fooled else 1) for term, p in taught.items()})


def _key(text: str) -> str:
    return " ".join(words_of([text])[0])


def _worth_listing(
    counts: Counts, prior: Counts, as_glossary: Callable[[Mapping[str, Senses]], Glossary]
) -> Counts:
    """The entries of the teacher's words, and of as many others as there is room for.

    Those are the best attested, but for what the glossary can work out from the teacher's words.
    """
    known = _mixed(prior, {key: own for key, own in counts.items() if key in prior})
    read = Reader(as_glossary(known))
    others = sorted(
        (key for key in counts if key not in prior),
        key=lambda key: (-max(counts[key].values()), key),
    )[: 3 * MORE_ENTRIES]
    new = []
    for key, readings in zip(others, read(others), strict=True):
        offered = {
            stem(word)
            for unit in readings[0]
            if unit.is_known
            for sense, _ in unit.senses[:3]
            for word in sense.split()
        }
        if not offered.issuperset(
            stem(w) for w in counts[key].most_common(1)[0][0].split() if w not in GRAMMAR
        ):
            new.append(key)
    return defaultdict(
        Counter,
        {key: counts[key] for key in (*(k for k in prior if k in counts), *new[:MORE_ENTRIES])},
    )


def _glossary(language: str, endings: Endings, senses: Mapping[str, Senses]) -> Glossary:
    return Glossary.from_senses(
        language, senses, list({term for own in senses.values() for term, _ in own}), endings
    )


def _mixed(prior: Counts, counts: Counts) -> dict[str, Senses]:
    """Probabilities that leave a share for what no source has seen: the less seen, the larger."""
    found: dict[str, Senses] = {}
    for key in sorted({*prior, *counts}):
        mixed = Counter({term: PRIOR * chance for term, chance in prior.get(key, {}).items()})
        if seen := counts.get(key):  # A sense that the teacher gives too counts more than the sum.
            damped = {term: count**DAMPING for term, count in seen.items()}
            scale = min(seen.total(), seen.total() ** DAMPING) / sum(damped.values())
            mixed.update(
                {
                    term: scale * count + (scale * count * mixed[term]) ** 0.5
                    for term, count in damped.items()
                }
            )
        if mixed:
            ranked = sorted(mixed.items(), key=lambda sense: (-sense[1], sense[0]))[:MOST_SENSES]
            ranked = [sense for sense in ranked if sense[1] >= LEAST_LIKELIHOOD * ranked[0][1]]
            total = sum(count for _, count in ranked) + DOUBT
            found[key] = [(term, count / total) for term, count in ranked]
    return found


def _aligned(
    phrases: Sequence[Phrase], start: Mapping[str, Senses]
) -> dict[tuple[str, str], float]:
    """How often each entry gives each English word in these phrases, starting from these senses."""
    if not phrases:
        return {}
    foreign, english, weights, _ = zip(*phrases, strict=True)
    (keys, first), (terms, second) = (number(chain(*side)) for side in (foreign, english))
    starts1, starts2 = (starts_of(np.array(list(map(len, side)))) for side in (foreign, english))
    everyone = np.arange(len(phrases))
    phrase, at1, at2 = crossed(starts1, everyone, starts2, everyone, _LONGEST_ALIGNED)
    links, link = np.unique(first[at1] * len(terms) + second[at2], return_inverse=True)
    key, term = np.divmod(links, len(terms))
    pairs = [(keys[k], terms[t]) for k, t in zip(key.tolist(), term.tolist(), strict=True)]
    suggested = {
        (entry, word): chance
        for entry in keys
        for sense, chance in reversed(start.get(entry, ()))
        for word in sense.split()
    }
    chances = prior = np.array([suggested.get(pair, _UNSEEN) for pair in pairs])
    for _ in range(_ROUNDS):
        # A link must be the best for both of its words, and better than leaving each alone.
        score = chances[link]
        share1, share2 = (score / (np.bincount(at, score)[at] + _UNLINKED) for at in (at1, at2))
        counts = np.bincount(link, np.sqrt(share1 * share2) * np.array(weights)[phrase])
        chances = (counts + PRIOR * prior) / (np.bincount(key, counts)[key] + PRIOR)
    return {pair: n for pair, n in zip(pairs, counts.tolist(), strict=True) if n > _LEAST_COUNT}

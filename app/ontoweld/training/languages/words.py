"""The words that a glossary covers, and the English into which it translates them."""

from collections import Counter
from collections.abc import Iterable

from rapidfuzz.distance import Prefix

from ontoweld.matching.languages.glossary import LONGEST_ENDING, Endings
from ontoweld.matching.languages.spelling import words_of
from ontoweld.matching.names.normalise import stem

_FORMS_SEEN = 150_000  # below this rank a frequency list is mostly names and misspellings
_COMMON_FORMS = 4000  # kept as they are inflected, since irregular forms are common ones
_COMMON_NAMES = 12_000  # the rank up to which proper names are countries and the like
# As many dictionary forms as fit into the weights. German has more, since it joins its words.
_LEMMAS = {"de": 28_000, "en": 24_000, "zh": 26_000}
_OTHER_LEMMAS = 19_000
_ENDINGS, _FEWEST_WORDS = 500, 8  # rarer endings are irregular forms and the lemmatiser's slips
_COMMON_ENGLISH = 9000  # words from which a phrase may be made


def common_words(language: str) -> list[str]:
    """The commonest forms and dictionary forms of a language, as they are written."""
    from simplemma import is_known, lemmatize
    from wordfreq import get_frequency_dict, top_n_list

    forms = [form for form in top_n_list(language, _FORMS_SEEN) if form.isalpha()]
    most = _LEMMAS.get(language, _OTHER_LEMMAS)
    if language == "zh":
        return [form for form in forms if not form.isascii()][:most]
    frequencies, lemmas = get_frequency_dict(language), Counter[str]()
    for rank, form in enumerate(forms):
        if is_known(form, language):
            lemma = lemmatize(form, language)
            if lemma.isalpha() and (
                lemma.islower() or language in ("de", "ar") or rank < _COMMON_NAMES
            ):
                lemmas[lemma] += frequencies[form]
    chosen = [lemma for lemma, _ in lemmas.most_common(most)]
    taken = {lemma.casefold() for lemma in chosen}
    return [*chosen, *(form for form in forms[:_COMMON_FORMS] if form not in taken)]


def endings_of(language: str) -> Endings:
    """The commonest ways in which a form's ending differs from its dictionary form's."""
    from simplemma import is_known, lemmatize
    from wordfreq import top_n_list

    if language == "zh":
        return []
    forms = [form for form in top_n_list(language, _FORMS_SEEN) if is_known(form, language)]
    lemmas = [lemmatize(form, language) for form in forms]
    counts = Counter[tuple[str, str]]()
    for first, second in zip(words_of(forms), words_of(lemmas), strict=True):
        form, lemma = "".join(first), "".join(second)
        if form.startswith("ge") and not lemma.startswith("ge"):
            form = form[2:]
        shared = Prefix.similarity(form, lemma)
        if form != lemma and shared >= max(2, len(form) - LONGEST_ENDING):
            counts[form[shared:], lemma[shared:]] += 1
    return [
        (*endings, count)
        for endings, count in counts.most_common(_ENDINGS)
        if count >= _FEWEST_WORDS
    ]


def english_terms(names: Iterable[str]) -> list[str]:
    """Common English words in the singular, and those normalised `names` that are two of them."""
    words = [word.lower() for word in common_words("en") if word.isascii()]
    known, common = set(words), set(words[:_COMMON_ENGLISH])
    singular = [word for word in words if stem(word) == word or stem(word) not in known]
    phrases = (
        n for n in names if n.count(" ") == 1 and all(w in common and len(w) > 2 for w in n.split())
    )
    return list(dict.fromkeys([*singular, *sorted(phrases)]))

"""Matching across languages, with the bundled weights."""

import pytest

from ontoweld.matching.languages.glossary import Glossary
from ontoweld.matching.languages.identification import language_of
from ontoweld.matching.languages.reading import Reader
from ontoweld.ontology.builder import Builder
from ontoweld.ontology.model import Kind, Scope
from tests.matching.samples import align

ENGLISH = "library, hospital, railway station, drinking water, bridge, forest"
TRANSLATIONS = {
    "de": "Bibliothek, Krankenhaus, Bahnhof, Trinkwasser, Brücke, Wald",
    "fr": "bibliothèque, hôpital, gare ferroviaire, eau potable, pont, forêt",
    "es": "biblioteca, hospital, estación de ferrocarril, agua potable, puente, bosque",
    "it": "biblioteca, ospedale, stazione ferroviaria, acqua potabile, ponte, foresta",
    "pt": "biblioteca, hospital, estação ferroviária, água potável, ponte, floresta",
    "nl": "bibliotheek, ziekenhuis, treinstation, drinkwater, brug, bos",
    "cs": "knihovna, nemocnice, železniční stanice, pitná voda, most, les",
    "ru": "библиотека, больница, железнодорожная станция, питьевая вода, мост, лес",
    "zh": "图书馆, 医院, 火车站, 饮用水, 桥, 森林",
    "ar": "مكتبة, مستشفى, محطة قطار, مياه الشرب, جسر, غابة",
}
GENERA = "Rosa, Viola, Salvia, Erica, Malva, Vicia, Avena, Beta, Ruta, Mentha, Lactuca"
IN_ORDER = {(n, n) for n in range(6)}


def named(prefix, names, language):
    builder = Builder()
    for number, name in enumerate(names.split(", ")):
        iri = f"{prefix}{number}"
        builder.entity(iri, kind=Kind.CLASS).name(iri, name, Scope.LABEL, language)
    return builder


def numbers(rows):
    return {(int(row.entity1[2:]), int(row.entity2[2:])) for row in rows}


def across(matcher, names1, language1, names2, language2="en", **options):
    return align(matcher, named("s:", names1, language1), named("t:", names2, language2), **options)


@pytest.mark.parametrize("language", TRANSLATIONS)
@pytest.mark.parametrize("is_tagged", [True, False])
def test_each_language_matches_english(matcher, language, is_tagged):
    tags = (language, "en") if is_tagged else ("", "")
    assert numbers(across(matcher, TRANSLATIONS[language], tags[0], ENGLISH, tags[1])) == IN_ORDER


@pytest.mark.parametrize("languages", ["de-fr", "ru-es", "zh-nl", "cs-it"])
def test_two_languages_match_without_english_and_in_either_order(matcher, languages):
    first, second = (
        named(f"{tag[0]}:", TRANSLATIONS[tag], tag).build() for tag in languages.split("-")
    )
    forth, back = align(matcher, first, second), align(matcher, second, first)
    assert numbers(forth) == IN_ORDER
    assert [row.confidence for row in forth] == [row.confidence for row in back]


def test_a_row_shows_the_names_as_written_and_says_how_they_were_read(matcher):
    (row,) = across(matcher, "Eisenzeit", "de", "Iron Age")
    why = row.explanation
    assert (why.evidence, why.name1, why.name2) == ("translation", "Eisenzeit", "Iron Age")
    assert why.difference == "names in two languages, read as “iron age”"


@pytest.mark.parametrize(
    ("word", "language", "look_alike", "meaning"),
    [
        ("Island", "de", "island", "Iceland"),
        ("Gift", "de", "gift", "poison"),
        ("Kaution", "de", "caution", "deposit"),
        ("librairie", "fr", "library", "bookshop"),
        ("éxito", "es", "exit", "success"),
        ("camera", "it", "camera", "room"),
    ],
)
def test_a_false_friend_matches_what_it_means(matcher, word, language, look_alike, meaning):
    assert numbers(across(matcher, word, language, f"{look_alike}, {meaning}")) == {(0, 1)}
    assert numbers(across(matcher, word, language, look_alike)) == set()


@pytest.mark.parametrize(
    ("name", "language", "same", "other"),
    [
        ("linke Niere", "de", "left kidney", "right kidney"),
        ("température maximale", "fr", "maximum temperature", "minimum temperature"),
        ("diabetes tipo 1", "es", "type 1 diabetes", "type 2 diabetes"),
        ("Wassersteuer", "de", "water tax", "tax"),
        ("налог", "ru", "tax", "water tax"),
        ("zandbij", "nl", "sand bee", "sand"),
        ("alkoholfreies Bier", "de", "alcohol-free beer", "alcohol beer"),
        ("glutenfreies Brot", "de", "gluten-free bread", "gluten bread"),
        ("fensterloser Raum", "de", "windowless room", "window room"),
        ("suikervrij", "nl", "sugar-free", "sugar"),
        ("vitamine A", "fr", "vitamin A", "vitamin"),
        ("cromosoma Y", "es", "Y chromosome", "chromosome"),
        ("витамин С", "ru", "vitamin C", "vitamin"),
        ("维生素A", "zh", "vitamin A", "vitamin"),
        ("XIXe siècle", "fr", "19th century", "20th century"),
        ("hypothyroïdie", "fr", "hypothyroidism", "hyperthyroidism"),
        ("endotérmico", "es", "endothermic", "exothermic"),
        ("ipokaliemia", "it", "hypokalemia", "hyperkalemia"),
        ("nitrite", "fr", "nitrite", "nitrate"),
        ("алкен", "ru", "alkene", "alkane"),
    ],
)
def test_opposites_numbers_and_added_words_are_caught(matcher, name, language, same, other):
    assert numbers(across(matcher, name, language, same)) == {(0, 0)}
    assert numbers(across(matcher, name, language, other)) == set()


@pytest.mark.parametrize(
    ("name", "language", "same", "turned"),
    [
        ("violencia contra las mujeres", "es", "violence against women", "women against violence"),
        ("Gewalt gegen Frauen", "de", "violence against women", "women against violence"),
        ("migraine sans aura", "fr", "migraine without aura", "aura without migraine"),
    ],
)
def test_a_preposition_keeps_its_direction(matcher, name, language, same, turned):
    assert numbers(across(matcher, name, language, f"{turned}, {same}")) == {(0, 1)}
    (row,) = across(matcher, name, language, turned, threshold=0)
    assert row.explanation.difference.startswith("another direction")
    assert row.explanation.difference.endswith(f"read as “{same}”")


def test_an_ordinal_stays_before_its_noun(matcher):
    (row,) = across(matcher, "Première Guerre mondiale", "fr", "First World War")
    assert row.explanation.difference == "names in two languages, read as “first world war”"


def test_a_language_in_common_is_used_and_nothing_is_translated(matcher):
    target = named("t:", "poison, gift", "en").name("t:0", "Gift", Scope.LABEL, "de")
    target.name("t:1", "Geschenk", Scope.LABEL, "de")
    (row,) = align(matcher, named("s:", "Gift", "de"), target)
    assert (row.entity2, row.explanation.evidence) == ("t:0", "identical")


def test_two_untagged_sides_in_one_language_are_not_translated(matcher):
    rows = across(matcher, TRANSLATIONS["de"], "", TRANSLATIONS["de"], "")
    assert [row.explanation.evidence for row in rows] == ["identical"] * 6


def test_the_option_gives_the_language_where_the_words_do_not(matcher):
    assert numbers(across(matcher, "Gift", "", "gift, poison")) == {(0, 0)}
    assert numbers(across(matcher, "Gift", "", "gift, poison", source_language="de")) == {(0, 1)}


def test_a_loanword_that_the_glossary_lacks_is_known_by_its_sound(matcher):
    assert numbers(across(matcher, "криоглобулин", "ru", "cryoglobulin, cryogenics")) == {(0, 0)}


def test_a_language_without_a_glossary_is_compared_as_it_is(matcher):
    (row,) = across(matcher, "tuberkuloosi", "fi", "tuberkuloosi", "et")
    assert row.explanation.difference == "names in two languages"


def test_a_language_without_a_glossary_is_compared_with_its_relative_untranslated(matcher):
    czech, slovak = "nemocnice, základní škola", "nemocnica, základná škola"
    assert numbers(across(matcher, czech, "cs", slovak, "sk")) == {(0, 0), (1, 1)}


def test_short_labels_are_words_where_all_are_in_capitals(matcher):
    assert numbers(across(matcher, TRANSLATIONS["de"].upper(), "de", ENGLISH)) == IN_ORDER


def test_latin_names_that_look_italian_still_match_themselves(matcher):
    assert language_of(GENERA.split(", "), matcher.translator.glossaries) not in ("en", None)
    rows = across(matcher, GENERA, "", f"{GENERA}, pink, sage, {ENGLISH}")
    assert numbers(rows) == {(n, n) for n in range(11)}
    assert {row.explanation.evidence for row in rows} == {"identical"}


@pytest.mark.parametrize("name", ["der", "???", "12", "(", "x" * 5000, "Haus (", "a > b"])
def test_a_name_with_nothing_to_translate_harms_no_other(matcher, name):
    assert (1, 0) in numbers(across(matcher, f"{name}, Bibliothek", "de", "library"))


@pytest.mark.parametrize(
    "names",
    [
        "Quercus robur, Canis lupus, Bellis perennis, Fagus sylvatica, Vulpes vulpes",
        "BRCA1, TP53, EGFR, KRAS",
        "vena cava, corpus callosum, left atrium, medulla oblongata, aorta",
    ],
)
def test_latin_and_symbols_are_taken_for_no_foreign_language(matcher, names):
    assert language_of(names.split(", "), matcher.translator.glossaries) in ("en", None)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("zandbij", "sand bee"), ("kaarsenwas", "candle wax"), ("bij de brug", "at  bridge")],
)
def test_a_compound_never_ends_in_a_little_word(matcher, name, expected):
    ((reading,),) = Reader(matcher.translator.glossaries.get("nl"))([name])
    assert " ".join(unit.senses[0][0] for unit in reading) == expected


SENSES = {
    "arbeit": [("work", 0.64), ("labor", 0.16)],
    "zeit": [("time", 1.0)],
    "bar": [("cash", 1.0)],
}
GLOSSARY = Glossary.from_senses("de", SENSES, ["time", "work", "labor", "cash"], [("en", "", 9)])


def test_a_glossary_is_stored_whole():
    stored = Glossary.from_arrays("de", GLOSSARY.to_arrays(), GLOSSARY.english)
    for key, senses in SENSES.items():
        assert dict(stored[key]) == pytest.approx(dict(senses))
    assert stored.lemmas_of("zeiten") == {"zeit": 1}


@pytest.mark.parametrize(
    ("name", "expected"),
    [("Arbeitszeiten", "work time"), ("Baer", "cash"), ("Zeit (Qrx)", "time ( qrx )")],
)
def test_compounds_endings_and_typed_umlauts_are_read(name, expected):
    ((reading,),) = Reader(GLOSSARY)([name])
    assert " ".join(unit.senses[0][0] for unit in reading) == expected

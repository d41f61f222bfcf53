import pytest

from ontoweld.annotation.tidying import one_gender, tidied


@pytest.mark.parametrize(
    "term",
    [
        *(
            "E11.9 asthma",
            "250.00 - asthma",
            "HP:0002099 asthma",
            "ICD-10 J45: asthma",
            "3) asthma",
        ),
        *("15-1252.00 asthma", "asthma - J45.9", "asthma [J45]", "asthma (mild", "asthma 10^9/L"),
        *(
            "asthma, mg/dL",
            "asthma 5 %",
            "asthma_cm",
            "asthma in mmHg",
            "asthma kg",
            "asthma 12 h",
            "asthma 38.5 °C",
        ),
    ],
)
def test_codes_units_and_brackets_are_dropped(term):
    assert tidied(term) == "asthma"


@pytest.mark.parametrize(
    "term",
    [
        "5th rib",
        "3D printing",
        "46,XY karyotype",
        "type 2",
        "vitamin B12",
        "hemoglobin M",
        "T cells",
    ],
)
def test_numbers_and_letters_of_a_name_stay(term):
    assert tidied(term) == term


@pytest.mark.parametrize(
    ("name", "single"),
    [
        ("Lehrer*innen", "Lehrer"),
        ("Technische/r Zeichner/in", "Technische Zeichner"),
        ("Kaufmann/-frau im Einzelhandel", "Kaufmann im Einzelhandel"),
        ("Arzt/Ärztin", "Arzt"),
        ("Technischer Zeichner/Technische Zeichnerin", "Technischer Zeichner"),
        ("conducteur de bus/conductrice de bus", "conducteur de bus"),
        ("waiter/waitress", "waiter"),
        ("Schweißer m/w/d", "Schweißer"),
        ("hand/foot syndrome", "hand/foot syndrome"),
        ("hypertension/hypertensive crisis", "hypertension/hypertensive crisis"),
    ],
)
def test_one_gender_is_kept(name, single):
    assert one_gender(name) == single

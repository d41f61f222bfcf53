"""What is free of a thing is not that thing, with the bundled weights."""

import pytest

from tests.matching.test_languages import across, numbers


@pytest.mark.parametrize(
    ("name", "same", "other"),
    [
        ("gluten-free bread", "gluten free bread", "gluten bread"),
        ("lead-free petrol", "Lead-Free Petrols", "lead petrol"),
        ("disease-free survival", "disease free survival", "disease survival"),
        ("tax-free income", "tax free income", "tax income"),
    ],
)
def test_a_name_with_free_is_not_the_name_without(matcher, name, same, other):
    assert numbers(across(matcher, name, "en", f"{other}, {same}")) == {(0, 1)}
    assert numbers(across(matcher, name, "en", other)) == set()
    assert numbers(across(matcher, other, "en", name)) == set()

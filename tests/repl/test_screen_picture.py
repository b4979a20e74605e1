"""The pictures in the READMEs."""

import pytest
from picture import PICTURES, picture_of_a_game


@pytest.mark.parametrize("language", PICTURES)
@pytest.mark.slow
def test_the_readmes_picture_is_of_todays_screen(language):
    stored = PICTURES[language].read_text("utf-8")
    assert picture_of_a_game(language) == stored, "run python tests/picture.py"

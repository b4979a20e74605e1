"""The pictures in the READMEs."""

import pytest
from picture import PICTURES, START_PICTURES, picture_of_a_game, picture_of_the_start


@pytest.mark.parametrize("language", PICTURES)
@pytest.mark.slow
def test_the_readmes_picture_is_of_todays_screen(language):
    stored = PICTURES[language].read_text("utf-8")
    assert picture_of_a_game(language) == stored, "run python tests/picture.py"


@pytest.mark.parametrize("language", START_PICTURES)
@pytest.mark.slow
def test_the_picture_of_the_start_page_is_of_todays_screen(language):
    stored = START_PICTURES[language].read_text("utf-8")
    assert picture_of_the_start(language) == stored, "run python tests/picture.py"

import lexiview
from lexiview.explorer.lesson import write_lesson
from lexiview.explorer.predictions import Predictions
from lexiview.progress import silent
from tests.stripes import RECIPE, read_rows, write_rows


def lesson(project):
    return " ".join(step.text for step in write_lesson(Predictions(project.dataset), 0, silent))


def test_on_corel5k_it_tells_the_papers_story(corel_blobs):
    text = lesson(corel_blobs)
    for claim in (
        "“water” gets 49",
        "They win",
        "fall from 275 to 100",
        "rise from 51 to 75",
        "falls from 0.103 to 0.069",
        "stopping early",
    ):
        assert claim in text


def test_where_there_is_no_bias_it_says_so(striped):
    text = lesson(striped)
    for claim in ("fairly even", "have not taken over", "stay at", "no harm"):
        assert claim in text


def test_it_quotes_no_score_without_test_images(stripes):
    write_rows(stripes, [[name, words, "train", ""] for name, words, *_ in read_rows(stripes)])
    text = lesson(lexiview.build(stripes, **RECIPE))
    assert "no test images" in text
    assert "recall" not in text

"""Each step's sentence against what its chart draws, and the chart against `evaluate`."""

import re
import shutil
from itertools import combinations

import numpy as np
import pytest

import lexiview
from lexiview.export.animation import PillowPainter
from lexiview.teaching.corpora import Corpora
from lexiview.teaching.lesson import STEPS, step_named, steps
from lexiview.teaching.marks import CANVAS, RED, Box, Line, Picture, Rect, Text, Tile
from lexiview.teaching.state import State
from lexiview.teaching.study import COMMON

NUMBER = r"\d+(?:,\d{3})*(?:\.\d+)?"
PAINTER = PillowPainter(1280)


@pytest.fixture(params=["sandbox", "sample", "classic", "corel_blobs"])
def lesson(request):
    if request.param == "sandbox":
        return Lesson()
    project = request.getfixturevalue("sample" if request.param == "classic" else request.param)
    return Lesson(lexiview.load(project.path, "classic") if request.param == "classic" else project)


@pytest.fixture
def downloaded(corpora, user_folder):
    shutil.copytree(corpora / "corel5k-blobs", user_folder / "corel5k")


class Lesson:
    def __init__(self, project=None):
        self.project, self.corpora = project, Corpora(project and project.dataset)

    def slide(self, name, **changes):
        step = step_named(name)
        return step.slide(step.opening(State(bool(self.project))).having(**changes), self.corpora)


def marks(slide, kind):
    return [mark for mark in slide.chart.marks if isinstance(mark, kind)]


def numbers(text):
    return [float(number.replace(",", "")) for number in re.findall(NUMBER, text)]


def bins(slide):
    """The tiles in each word's box."""
    drawn = slide.chart.marks
    boxes = [(m.rect, drawn[n + 1].text) for n, m in enumerate(drawn) if is_bin(m)]
    tiles = marks(slide, Tile)
    return {word: [t for t in tiles if rect.contains(*t.rect.centre)] for rect, word in boxes}


def is_bin(mark):
    return isinstance(mark, Box) and mark.fill == "window" and mark.rect.height > 90


def bars(slide, measure):
    """Each model's bar: its length, and the number beside it."""
    drawn = slide.chart.marks
    return {
        mark.key[1]: (mark.rect.width, numbers(drawn[n + 1].text)[0])
        for n, mark in enumerate(drawn)
        if isinstance(mark, Box) and mark.key and mark.key[0] == measure
    }


def moves(sentence):
    """Each claim of a change, as (direction, before, after)."""
    found = re.findall(rf"(rises|falls|stays) (?:from ({NUMBER}) to|at) ({NUMBER})", sentence)
    ways = {"rises": 1, "falls": -1, "stays": 0}
    return [(ways[way], *numbers(f"{old or new} {new}")) for way, old, new in found]


def check_against_bars(slide, model, measures):
    for (way, before, after), measure in zip(moves(slide.sentence), measures, strict=True):
        drawn = bars(slide, measure)
        assert (before, after) == (drawn["tm"][1], drawn[model][1])
        assert way == np.sign(drawn[model][0] - drawn["tm"][0])
    if "rare" in measures:
        drawn = bars(slide, "rare")
        assert ("little or no gain" in slide.sentence) == (drawn[model][0] <= 1.1 * drawn["tm"][0])


def curves(slide):
    """For each panel, the values of its marked points, read off the axis as a student would."""
    panels = []
    for half in CANVAS.columns(2, 0):
        texts = [t for t in marks(slide, Text) if half.contains(*t.rect.centre)]
        ticks = [(t.rect.centre[1], numbers(t.text)[0]) for t in texts if t.align == "right"]
        scale = np.poly1d(np.polyfit(*zip(*ticks, strict=True), 1))
        (line,) = (m for m in marks(slide, Line) if m.width > 4 and half.contains(*m.points[0]))
        dots = {b.rect.centre for b in marks(slide, Box) if b.rect.width == 16}
        panels.append(
            [scale(y) for x, y in line.points if any(np.allclose((x, y), d) for d in dots)]
        )
    return panels


def test_the_blobs_step_counts_what_was_generated():
    slide, pictures = Lesson().slide("blobs"), State().sandbox.training()
    regions, blobs, strays = numbers(slide.sentence)
    assert (regions, blobs) == (3 * len(pictures), len(np.unique(pictures.blobs)))
    assert strays == pytest.approx(25 * 15 / 16, abs=3)
    assert 0 < sum(tile.colour == RED for tile in marks(slide, Tile)) < 9


@pytest.mark.parametrize(
    ("name", "phase"), [("em", "count"), ("prior", "prior"), ("prior", "normalise")]
)
def test_the_worked_steps_quote_their_tables(name, phase):
    slide = Lesson().slide(name, phase=phase)
    shown = {n for text in marks(slide, Text) for n in numbers(text.text)}
    quoted = [after for *_, after in moves(slide.sentence)] or numbers(slide.sentence)[-2:]
    assert len(quoted) == 2 and set(quoted) <= shown


def test_the_prior_hands_the_balloon_back():
    assert "to “sky”" in Lesson().slide("prior", phase="normalise", prior=0).sentence
    assert "to “balloon”" in Lesson().slide("prior", phase="normalise").sentence


def test_the_bias_step_counts_its_tiles(lesson):
    slide = lesson.slide("bias")
    common = dict(list(bins(slide).items())[:COMMON])
    if not lesson.project:
        wrong = {word: sum(t.colour == RED for t in tiles) for word, tiles in common.items()}
        assert numbers(slide.sentence) == [sum(wrong.values()), 24, max(wrong.values())]
        assert f"“{max(wrong, key=wrong.get)}”" in slide.sentence
        return
    dataset = lesson.project.dataset
    keywords = [word for image in dataset.teaching_images for word in dataset.keywords[image]]
    share = np.mean([word in common for word in keywords])
    held, tiles = sum(map(len, common.values())), len(marks(slide, Tile))
    assert numbers(slide.sentence) == [4, round(100 * share), round(share * tiles), tiles, held]
    assert ("little or no bias" in slide.sentence) == (held <= 1.2 * share * tiles)
    assert (dataset.name == "corel5k") == ("that is the bias" in slide.sentence)


@pytest.mark.parametrize(("name", "model"), [("ntm", "ntm"), ("alpha", "rtm")])
def test_the_remedies_say_what_their_bars_and_tiles_show(lesson, name, model):
    slide = lesson.slide(name)
    check_against_bars(slide, model, ["rare", "common"] if lesson.project else ["right"])
    if not lesson.project:
        assert sum(t.colour != RED for t in marks(slide, Tile)) == moves(slide.sentence)[0][2]


@pytest.mark.parametrize("strength", [5.0, 100.0])
def test_overshooting_says_who_pays(lesson, strength):
    slide = lesson.slide("overshooting", strength=strength)
    (rare, common), said = curves(slide), numbers(slide.sentence)
    assert said[3:] == pytest.approx(rare + common, abs=6e-4)
    assert ("common words pay" in slide.sentence) == (1.1 * min(common) < common[0])
    assert ("little or nothing" in slide.sentence) == (max(rare) <= 1.1 * rare[0])
    assert ("drowns" in slide.sentence) == (1.1 * max(rare[0], rare[-1]) < max(rare))


def test_stopping_says_what_its_curves_do(lesson):
    slide = lesson.slide("stopping")
    (objective, score), ((way, *said),) = curves(slide), moves(slide.sentence)
    assert said == pytest.approx(score, abs=6e-4)
    assert way == np.sign(score[1] - score[0])
    assert objective[1] > objective[0] and "maximises rises" in slide.sentence
    assert ("stopping early" in slide.sentence) == (way < 0)
    if lesson.project:
        runs = [lexiview.evaluate(lesson.project, "rtm", iterations=n) for n in (100, 1000)]
        assert said == pytest.approx([run["rtm"]["recall"] for run in runs], abs=6e-4)


@pytest.mark.parametrize(("name", "verdict"), [("clean", "no bias"), ("playground", "wins")])
def test_the_sandbox_steps_compare_their_bars(name, verdict):
    slide = Lesson().slide(name)
    drawn = bars(slide, "right")
    assert numbers(slide.sentence)[2:] == [drawn["tm"][1], drawn["rtm"][1]]
    assert verdict in slide.sentence
    assert (drawn["rtm"][0] > drawn["tm"][0]) == (verdict == "wins")


def test_the_photo_keeps_its_place_whatever_the_features_and_alpha():
    slides = [
        Lesson().slide("photos", **c) for c in ({}, {"features": "dinov2"}, {"strength": 0.1})
    ]
    for slide in slides:
        check_against_bars(slide, "rtm", ["rare", "common"])
    assert len({tuple(p.rect for p in marks(slide, Picture)) for slide in slides}) == 1


def test_corel5k_joins_the_lesson_once_it_is_downloaded(downloaded):
    assert len(steps(Corpora())) == len(STEPS)
    for model, held in {"tm": [49, 48, 40, 39], "rtm": [2, 2, 2, 2]}.items():
        slide = Lesson().slide("corel5k", model=model)
        assert [len(bins(slide)[word]) for word in ("water", "sky", "tree", "people")] == held
    check_against_bars(slide, "rtm", ["rare", "common"])
    check_conclusion(5)
    assert_legible(slide)


def check_conclusion(corpora):
    slide = Lesson().slide("conclusion")
    heights = np.reshape([b.rect.height for b in marks(slide, Box) if b.radius == 4], (-1, 3))
    gains = 100 * (heights[:, 2] / heights[:, 0] - 1)
    assert numbers(slide.sentence) == [10, (gains > 10).sum(), corpora]
    said = [float(t.text[4:-1]) for t in marks(slide, Text) if t.text.startswith("RTM ")]
    assert said == pytest.approx(gains, abs=0.51) and said[0] == 0
    assert_legible(slide)


def test_the_conclusion_counts_its_groups():
    check_conclusion(4)


def test_a_step_names_no_model_before_it_is_met():
    for name, unmet in {
        "blobs": "TM|α",
        "em": "NTM|RTM|α",
        "bias": "NTM|RTM|α",
        "ntm": "RTM|α",
    }.items():
        drawing = Lesson().slide(name).drawing
        drawn = drawing.marks + [mark for spot in drawing.spots for mark in spot.marks()]
        assert not re.search(unmet, " ".join(m.text for m in drawn if isinstance(m, Text)))


def assert_legible(slide):
    inked = []
    for text in (mark for mark in slide.drawing.marks if isinstance(mark, Text) and mark.text):
        size, lines = text.typeset(PAINTER)
        assert " ".join(lines) == text.text and size >= min(text.size, 19), text.text
        width, rect = max(PAINTER.measure(line, size, text.bold) for line in lines), text.rect
        x = rect.x + (rect.width - width) * {"left": 0, "centre": 0.5, "right": 1}[text.align]
        height = size * (1.27 * len(lines) - 0.3)
        y = rect.y if text.from_top else rect.centre[1] - height / 2
        assert CANVAS.contains(x, y) and CANVAS.contains(x + width, y + height)
        inked.append((Rect(x, y, width, height), text.text))
    for (a, one), (b, other) in combinations(inked, 2):
        apart = a.right <= b.x or b.right <= a.x or a.bottom <= b.y or b.bottom <= a.y
        assert apart, (one, other)


def test_no_text_is_cut_small_or_overlapping(lesson):
    for step in steps(lesson.corpora):
        if step.any_corpus or not lesson.project:
            assert_legible(lesson.slide(step.name))


def test_every_control_copes_at_both_ends():
    lesson = Lesson()
    for step in steps(lesson.corpora):
        for control in step.controls:
            for value in (control.values[0], control.values[-1]):
                assert_legible(lesson.slide(step.name, **{control.name: value}))


def test_a_corpus_of_few_words_is_refused_with_the_reason(striped):
    with pytest.raises(lexiview.LexiViewError, match="4 most frequent"):
        Lesson(striped).slide("bias")


def test_a_long_word_is_cut_to_its_box():
    size, (line,) = Text(Rect(0, 0, 200, 30), "<b>" + "日本w" * 400).typeset(PAINTER)
    assert line.startswith("<b>日本w") and line.endswith("…")
    assert 150 < PAINTER.measure(line, size, False) <= 200

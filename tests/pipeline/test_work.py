"""People's work lasts, whatever happens to the photos, the source and the project file."""

import random
import shutil

import numpy as np
import pytest
from PIL import Image

import lexiview
from lexiview import LexiViewError, WouldLoseCorrections
from lexiview.pipeline import builds, relocation
from tests.stripes import RECIPE, paint, read_rows, write_rows
from tests.work import correct, halves, named


def classes(project, out):
    lexiview.export_set(project, out, "voc", model="tm", overwrite=True)
    return (out / "classes.txt").read_text().split()


def test_class_numbers_last(stripes, striped, tmp_path):
    before = classes(striped, tmp_path / "out")
    more = [
        [paint(stripes / f"{n}.png", "fox", "fox", (50 + n, 9)), f"{before[-1]}; den", "train", ""]
        for n in range(9)
    ]
    write_rows(stripes, [*read_rows(stripes), *more])
    project = lexiview.build(stripes, striped.path)
    assert project.words[0] == before[-1]
    assert classes(project, tmp_path / "out") == [*before, "den"]
    project.rename_word(before[1], before[2])
    assert classes(project, tmp_path / "out") == ["background", "_unused_1", *before[2:], "den"]


def test_work_follows_a_renamed_photo_and_not_its_old_name(stripes, striped):
    correct(striped, 1, 0, "den")
    striped.set_keywords(1, ["sky", "den"])
    rows = read_rows(stripes)
    (stripes / "sub").mkdir()
    (stripes / rows[1][0]).rename(stripes / "sub" / "moved.png")
    paint(stripes / rows[1][0], "sky", "sky")
    write_rows(stripes, [["sub/moved.png", "sky; sand; sun", "train", ""], *rows])
    project = lexiview.build(stripes, striped.path)
    assert (halves(project, 0)[0], project.keywords[0]) == ("den", ("sky", "sun", "den"))
    assert "den" not in named(project, 2)


def test_a_retouched_photo_is_refused_and_its_work_returns_with_the_original(stripes, striped):
    correct(striped, 0, 0, "den")
    photo = stripes / striped.names[0]
    original = photo.read_bytes()
    paint(photo, "fox", "fox")
    with pytest.raises(WouldLoseCorrections, match=photo.name):
        lexiview.build(stripes, striped.path)
    photo.write_bytes(original)
    assert halves(lexiview.build(stripes, striped.path), 0)[0] == "den"

    paint(photo, "fox", "fox")
    project = lexiview.build(stripes, striped.path, discard_corrections=True)
    assert "den" not in named(project, 0)
    assert photo.name in project.notes[-1]
    with pytest.raises(LexiViewError, match="changed"):
        correct(striped, 0, 1, "lawn")
    photo.write_bytes(original)
    assert halves(lexiview.build(stripes, striped.path), 0) == ["den", "grass"]


def test_a_merge_can_be_undone_after_anything(stripes, striped, tmp_path):
    correct(striped, 0, 0, "sand")
    striped.rename_word("sand", "grass")
    builds.with_photos(striped.dataset, [paint(tmp_path / "x.png", "fox", "fox")]).run()
    project = lexiview.build(stripes, striped.path, features="classic", regions="grid")
    assert halves(project, 0)[0] == "grass"
    assert project.undo() == "renaming"
    assert halves(project, 0)[0] == "sand"
    project.redo()
    project.set_keywords(2, ["sky"])
    project.unmerge_word("sand")
    assert (halves(project, 0)[0], project.keywords[1]) == ("sand", ("sky", "sand"))


def test_renaming_a_word_that_only_a_correction_has_lasts(stripes, striped):
    correct(striped, 0, 0, "den")
    striped.rename_word("den", "lair")
    project = lexiview.build(stripes, striped.path, features="classic", regions="grid")
    project.rename_word("grass", "lawn")
    assert halves(lexiview.load(project.path, striped.analyses[0]), 0) == ["lair", "lawn"]


def test_a_dropped_photo_returns_with_its_file(stripes, striped, tmp_path):
    photo = paint(tmp_path / "stick" / "x.png", "fox", "fox")
    builds.with_photos(striped.dataset, [photo]).run()
    correct(lexiview.load(striped.path), 12, 0, "den")
    photo.parent.rename(tmp_path / "unplugged")
    assert len(lexiview.build(stripes, striped.path)) == 12
    (tmp_path / "unplugged").rename(photo.parent)
    assert halves(lexiview.build(stripes, striped.path), 12) == ["den", "fox"]


def test_two_programs_take_turns_without_losing_each_others_edits(striped):
    other = lexiview.load(striped.path)
    correct(striped, 0, 0, "den")
    correct(other, 0, 1, "lawn")
    assert halves(striped, 0) == ["den", "lawn"]
    assert striped.class_names[-2:] == ("den", "lawn")


class Model:
    """What should be true: each photo's human labels by word, under its original's name."""

    def __init__(self):
        self.labels, self.merged = {}, {}
        self.past, self.future = [], []

    def edit(self, labels, merged):
        if not self.is_at(labels, merged):
            self.past.append((self.labels, self.merged))
            self.labels, self.merged, self.future = labels, merged, []

    def is_at(self, labels, merged):
        return labels is self.labels and merged == self.merged

    def step(self, source, target):
        if source:
            target.append((self.labels, self.merged))
            self.labels, self.merged = source.pop()

    def name(self, word):
        return self.name(self.merged[word]) if word in self.merged else word


@pytest.mark.parametrize("seed", range(4))
def test_no_label_is_lost_or_lands_on_other_pixels(tmp_path, seed):
    chance, noise, model = random.Random(seed), np.random.default_rng(seed), Model()
    source, words = tmp_path / "photos", [f"mine{n}" for n in range(6)]
    originals = {n: noise.integers(256, size=(20, 30, 3), dtype=np.uint8) for n in range(6)}
    names, retouched = {n: f"{n}.png" for n in originals}, set()

    def write(photo):
        (source / names[photo]).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(originals[photo][:, :: -1 if photo in retouched else 1]).save(
            source / names[photo]
        )

    def update(path):
        rows = [[name, "sky", "", ""] for name in names.values()]
        write_rows(source, chance.sample(rows, len(rows)))
        return lexiview.build(source, path, discard_corrections=True, **RECIPE)

    for photo in originals:
        write(photo)
    project = update(tmp_path / "0.lexiview")
    project.add_words(*words)
    for turn in range(1, 70):
        photo = chance.choice(list(originals))
        action = chance.choices(
            ["paint", "merge", "undo", "redo", "rename", "swap", "retouch", "move", "save", "open"],
            [8, 1, 3, 2, 2, 1, 2, 1, 1, 2],
        )[0]
        if action == "paint" and photo not in retouched:
            word, mask = chance.choice(words), noise.random((20, 30)) < 0.1
            project.paint(project.names.index(names[photo]), mask, word)
            old = model.labels.get(photo, np.full((20, 30), "", object))
            model.edit({**model.labels, photo: np.where(mask, word, old)}, model.merged)
        elif action == "merge" and len(live := sorted(set(words) - set(model.merged))) > 1:
            word, into = chance.sample(live, 2)
            project.rename_word(word, into)
            model.edit(model.labels, {**model.merged, word: into})
        elif action == "undo" and model.past:
            project.undo()
            model.step(model.past, model.future)
        elif action == "redo":
            project.redo()
            model.step(model.future, model.past)
        elif action == "save":
            relocation.save_as(project.dataset.file, tmp_path / f"{turn}.lexiview")
            project = lexiview.load(tmp_path / f"{turn}.lexiview")
        elif action == "open":
            project = lexiview.load(project.path)
        elif action in ("rename", "swap", "retouch", "move"):
            other = chance.choice(list(originals))
            if action == "rename":
                (source / names[photo]).unlink()
                names[photo] = f"folder{turn % 3}/{turn}.png"
            elif action == "swap":
                names[photo], names[other] = names[other], names[photo]
            elif action == "retouch" and (photo in retouched or len(retouched) < 2):
                retouched ^= {photo}
            elif action == "move":
                source = tmp_path / shutil.move(source, tmp_path / f"photos{turn}")
            write(photo)
            write(other)
            project = update(project.path)

        for photo, name in names.items():
            shown = named(project, project.names.index(name))
            given = model.labels.get(photo) if photo not in retouched else None
            expected = (
                np.full(shown.shape, "") if given is None else np.vectorize(model.name)(given)
            )
            assert np.array_equal(np.where(np.isin(shown, words), shown, ""), expected), turn

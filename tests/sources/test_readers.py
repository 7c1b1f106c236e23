import os
import subprocess
import sys

import pytest

from lexiview.errors import Cancelled, LexiViewError
from lexiview.sources import keyword_table, readers
from lexiview.sources.readers import read_corpus


@pytest.fixture
def table_of(write):
    """Writes a table whose photos, which are never decoded, are empty files."""

    def make(splits, folder="set"):
        for number in range(len(splits)):
            write(f"{folder}/{number}.jpg", "")
        rows = "".join(f"{n}.jpg,word{n % 3},{split}\n" for n, split in enumerate(splits))
        return write(f"{folder}/keywords.csv", "image,keywords,split\n" + rows)

    return make


def splits(corpus):
    return [entry.split for entry in corpus.entries]


def test_a_made_split_holds_out_a_fifth_and_survives_new_photos(table_of):
    small, large = read_corpus(table_of([""] * 100)), read_corpus(table_of([""] * 500, "moved"))
    assert not large.split_given
    assert splits(large)[:100] == splits(small)
    assert 75 <= splits(large).count("test") <= 125


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (["train", "val"], ["train", "test"]),
        (["train", "val", "test"], ["train", "train", "test"]),
        (["", "test"] * 20, ["train", "test"] * 20),
        (["train"] * 40, ["train"] * 40),
    ],
)
def test_a_given_split_is_respected(table_of, given, expected):
    corpus = read_corpus(table_of(given))
    assert corpus.split_given
    assert splits(corpus) == expected


def test_a_test_source_keeps_colliding_names_apart(table_of):
    corpus = read_corpus(table_of([""] * 20, "one"), table_of(["train"] * 2, "two"))
    assert splits(corpus) == ["train"] * 20 + ["test"] * 2
    assert len({e.name for e in corpus.entries}) == len({e.photo for e in corpus.entries}) == 22


def test_a_photo_on_both_sides_keeps_both_rows(write, photos):
    photos("a.jpg")
    corpus = read_corpus(write("t.csv", "image,keywords,split\na.jpg,x,train\na.jpg,y,test\n"))
    assert [(e.name, e.keywords) for e in corpus.entries] == [
        ("a.jpg", ("x",)),
        ("a.jpg (2)", ("y",)),
    ]


def test_credits_travel_with_their_photos(table_of, write):
    write("set/CREDITS.csv", 'image,author,licence\n1.jpg,"Ann, Bo",CC0\n')
    write("set/sample.lexiview", "")
    corpus = read_corpus(table_of(["", ""]).parent)
    assert corpus.name == "set"
    assert [e.credit for e in corpus.entries] == [(), (("author", "Ann, Bo"), ("licence", "CC0"))]


def test_a_relative_source_gives_absolute_photos(table_of, monkeypatch):
    source = table_of([""])
    monkeypatch.chdir(source.parent)
    assert (
        read_corpus(source.relative_to(source.parent)).entries[0].photo == source.parent / "0.jpg"
    )


@pytest.mark.parametrize(
    ("module", "limit"), [(keyword_table, "MAX_IMAGES"), (readers, "MAX_WORDS")]
)
def test_limits_are_enforced(table_of, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 2)
    with pytest.raises(LexiViewError, match="over the limit of 2"):
        read_corpus(table_of([""] * 3))


def test_reading_can_be_cancelled(table_of):
    def cancel(stage, done, total):
        raise Cancelled

    with pytest.raises(Cancelled):
        read_corpus(table_of([""]), progress=cancel)


def test_what_is_no_source_gets_a_message(tmp_path, write):
    with pytest.raises(LexiViewError, match=r"absent\.csv: No such file"):
        read_corpus(tmp_path / "absent.csv")
    with pytest.raises(LexiViewError, match="no images"):
        read_corpus(tmp_path)
    with pytest.raises(LexiViewError, match="not a source"):
        read_corpus(write("paper.pdf", "%PDF"))


@pytest.mark.parametrize(
    ("name", "train", "test"),
    [("corel5k-blobs", 4500, 500), ("corel5k-photos", 4500, 499), ("msrc", 338, 251)],
)
def test_real_corpora_have_their_published_sizes(corpora, name, train, test):
    sides = splits(read_corpus(corpora / name))
    assert (sides.count("train"), sides.count("test")) == (train, test)


def test_accented_file_names_work_in_an_ascii_locale(write, photos, tmp_path):
    photos("été/日本.jpg")
    write("keywords.csv", "image,keywords\nété/日本.jpg,sky\n")
    script = (
        "import pathlib; from lexiview.sources import readers; from lexiview.photos import loader\n"
        "for read in (readers.read_corpus, readers.read_photos):\n"
        "    entry = read(pathlib.Path()).entries[0]\n"
        "    print(ascii(entry.name), loader.load_photo(entry.photo).size)"
    )
    locale = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    output = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=locale)
    assert output.decode().splitlines() == [f"{'été/日本.jpg'!a} (12, 8)"] * 2

import csv
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.document.keywords import normalise
from lexiview.errors import LexiViewError
from lexiview.sources.readers import ReadOptions, read_corpus

EXPECTED = [("a.jpg", ("sky", "polar bear"), "train"), ("b.jpg", ("café",), "test")]
SPELLINGS = {
    "plain": "image,keywords,split\na.jpg,sky; polar bear,train\nb.jpg,café,test\n",
    "windows": "\ufeffImage,Keywords,Split\r\n.\\a.jpg,Sky;Polar  Bear ,Train\r\nb.jpg,CAFÉ,TEST",
    "old mac": "image,keywords,split\ra.jpg,sky; polar bear,train\rb.jpg,cafe\u0301,test\r",
    "tabs": "File Name\tTags\tset\na.jpg\tsky, polar bear\ttrain\nb.jpg\tcafé\ttest\n",
    "semicolons": 'sep=;\nimage;keywords;split\na.jpg;"sky; polar bear";train\nb.jpg;café;test\n',
    "unquoted": "split;photo;labels\ntrain;a.jpg;sky;polar bear\ntest;b.jpg;café\n",
    "bars": "image,keywords,split\na.jpg,sky|polar bear|sky,train\nb.jpg,café,test\n",
    "padded": 'image , tags , split\na.jpg , "sky, polar bear" , train\n\nb.jpg , café , test\n',
    "title": "My photos, 2026\n,,\n,image,keywords,split,\n0,a.jpg,sky; polar bear,train,\n"
    "1,b.jpg,café,validation,\n",
    "row a word": "image,keyword,split\na.jpg,sky,train\nb.jpg,café,test\na.jpg,polar bear,\n",
    "column a word": "image,sky,width,polar bear,café,split\na.jpg,1,12,1.0e+00,0,train\n"
    "b.jpg,0,12,,TRUE,test\n",
    "numbered": "image,tag 1,tag 2,split\na.jpg,sky,polar bear,train\nb.jpg,café,,test\n",
    "lists": "image,labels,split\na.jpg,\"['sky', 'polar bear']\",train\nb.jpg,['café'],test\n",
    "exported": "image,split,keywords,predicted\na.jpg,train,sky;polar bear,x\nb.jpg,test,café,y\n",
}


def summary(corpus):
    return [(entry.name, entry.keywords, entry.split) for entry in corpus.entries]


@pytest.fixture(autouse=True)
def two_photos(photos):
    photos("a.jpg", "b.jpg")


@pytest.fixture
def words_of(tmp_path):
    """The keywords that a table with these cells gives."""

    def read(cells, **options):
        for number in range(len(cells)):
            (tmp_path / f"{number}.jpg").touch()
        with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("image", "tags"), *enumerate(cells)])
        corpus = read_corpus(tmp_path / "t.csv", options=ReadOptions(**options))
        return [entry.keywords for entry in corpus.entries]

    return read


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_corpus(write, spelling):
    assert summary(read_corpus(write("t.csv", SPELLINGS[spelling]))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("word", ["é", "über", "œuf €", "20°", "ÅÄÖ"])
def test_short_tables_keep_their_accents(write, encoding, word):
    table = write("t.csv", f"image,keywords\r\na.jpg,{word}\r\n", encoding)
    corpus = read_corpus(table, options=ReadOptions(encoding="cp1252"))
    assert corpus.entries[0].keywords == (word.lower(),)


def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet()
    for row in [("image", "keywords"), ("a.jpg", 747.0), (None, None), ("b.jpg", "007; NA")]:
        sheet.append(row)
    book.save(tmp_path / "keywords.xlsx")
    assert [e.keywords for e in read_corpus(tmp_path).entries] == [("747",), ("007", "na")]


def test_awkward_keywords_stay_text(tmp_path):
    words = (
        "=1+1",
        "007",
        "1e3",
        "<b>x</b>",
        "$x^$",
        "a/b",
        "日本",
        'a "b"',
        "'tis",
        "x, y",
        "[z]",
    )
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("image", "keywords"), ("a.jpg", "'" + "; ".join(words))])
    assert read_corpus(tmp_path / "t.csv").entries[0].keywords == words


def test_a_word_may_share_its_name_with_a_heading(write):
    corpus = read_corpus(write("t.csv", "image,mask,label,file\na.jpg,1,0,0\nb.jpg,0,1,1\n"))
    assert [entry.keywords for entry in corpus.entries] == [("mask",), ("label", "file")]


def test_two_columns_need_no_header(write):
    corpus = read_corpus(write("t.txt", "a.jpg\tsky, sea\nb.jpg\n"))
    assert [entry.keywords for entry in corpus.entries] == [("sky", "sea"), ()]


def test_a_stray_comma_parts_only_known_words(words_of):
    texts = ["sky; sea", "sky; Washington, DC", "sea; sun", "sky, sun"]
    assert words_of(texts)[1::2] == [("sky", "washington, dc"), ("sky", "sun")]


@given(st.text())
def test_normalising_twice_changes_nothing(text):
    word = normalise(text)
    assert normalise(word) == word == word.strip() == unicodedata.normalize("NFC", word)


def test_photos_are_found_as_other_systems_name_them(write, photos):
    paths = [photos(name) for name in ("Trip/E\u0301te\u0301.JPG", "images/c.png", "d.1.jpg")]
    table = write("t.csv", "image,keywords\ntrip\\été.jpg,x\nc.png,x\nd.1,x\nother/z.jpg,x\n")
    corpus = read_corpus(table)
    assert all(e.photo.samefile(path) for e, path in zip(corpus.entries, paths, strict=True))
    assert [skipped.name for skipped in corpus.skipped] == ["other/z.jpg"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        ("alpha,beta,gamma\n1,2,3\n", "--image-column"),
        ("image,notes\na.jpg,nice\n", "headed 'keywords'"),
        ("image,keywords\n", "no images"),
        ("image,keywords\na.jpg,\n", "no image has a keyword"),
        ("image,keywords\nz.jpg,sky\n", "no file .*z.jpg"),
        ("image,keywords,split\na.jpg,sky,sea,train\n", "line 2: 4 cells"),
        ("image,keywords,split\na.jpg,sky,tset\n", "line 2: the split 'tset'"),
        ('image,keywords\na.jpg,"sky\nb.jpg,sea\n', "line 2: a quotation mark"),
        ("image,keywords,mask\na.jpg,sky,b.jpg\n", "classes.txt"),
        ("image,sky,sea\na.jpg,1,0\nb.jpg,l,1\n", "line 3: 'l' under 'sky'"),
    ],
)
def test_a_bad_table_names_the_cause(write, text, cause):
    with pytest.raises(LexiViewError, match=rf"t\.csv.*{cause}"):
        read_corpus(write("t.csv", text))


def test_a_damaged_workbook_names_the_cause(write):
    with pytest.raises(LexiViewError, match="not a readable xlsx"):
        read_corpus(write("t.xlsx", "image,keywords"))

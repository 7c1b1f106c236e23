import csv
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.document.keywords import normalise
from lexiview.errors import AmbiguousSource, LexiViewError
from lexiview.limits import MAX_CELL
from lexiview.sources import coco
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


@pytest.mark.parametrize(
    "cell",
    [
        '["sky", "polar bear", "caf\\u00e9"]',
        "['sky' 'polar bear'\n 'café']",
        "('sky', 'polar bear', 'café')",
        "array(['sky', 'polar bear', 'café'], dtype=object)",
        "[np.str_('sky'), np.str_('polar bear'), np.str_('café')]",
        'c("sky", "polar bear", "café")',
        '{sky,"polar bear",café}',
        "[sky, polar bear, café]",
        '{"choices": ["sky", "polar bear", "café"]}',
        "[{'label': 'sky', 'x': 1}, {'label': 'polar bear'}, {'label': 'café'}]",
        "sky\uff0cpolar bear\uff0ccafé",
        "sky; polar\x80 bear; café\uffff",
    ],
)
def test_a_list_is_read_however_it_was_printed(words_of, cell):
    assert words_of([cell, ""]) == [("sky", "polar bear", "café"), ()]


def test_spaces_part_keywords_only_where_no_word_depends_on_its_neighbour(words_of):
    lists = ["sun sea", "sun ice", "fog sea", "fog ice"]
    assert words_of(lists) == [tuple(cell.split()) for cell in lists]
    assert words_of(["polar bear", "brown bear"]) == [("polar bear",), ("brown bear",)]
    with pytest.raises(AmbiguousSource, match=r"'polar bear' could be.*--separator"):
        words_of([*lists, "polar bear"])
    assert words_of([*lists, "polar bear"], separator="space")[-1] == ("polar", "bear")
    assert words_of(lists, separator=";")[0] == ("sun sea",)


@pytest.mark.parametrize("header", ["ImageID,Source,LabelName,Confidence", "image,x,label,score"])
def test_a_confidence_of_0_means_absent(write, header):
    rows = "a,crowd,sky,1\na,crowd,sea,0\nb,crowd,sea,1.0\nb,crowd,sky,0.0\n"
    corpus = read_corpus(write("t.csv", f"{header}\n{rows}"))
    assert [entry.keywords for entry in corpus.entries] == [("sky",), ("sea",)]


def test_doubtful_columns_are_asked_about_and_can_be_chosen(write):
    table = write("t.csv", "Bild,Art,ok,Teil\na.jpg,Eule,1,train\nb.jpg,Fuchs,0,test\n")
    with pytest.raises(AmbiguousSource, match="'Art' or 'ok'") as raised:
        read_corpus(table)
    assert (raised.value.option, raised.value.headings[3]) == ("keyword_columns", "Teil")
    corpus = read_corpus(table, options=ReadOptions(keyword_columns=("art",), split_column="Teil"))
    assert summary(corpus) == [("a.jpg", ("eule",), "train"), ("b.jpg", ("fuchs",), "test")]
    assert corpus.headings == raised.value.headings
    assert "'Bild' for images; 'Art' for keywords; 'Teil' for the split" in corpus.notes[0]


def test_names_win_over_numbers(write):
    corpus = read_corpus(write("t.csv", "id,name,label,label_name\n7,a.jpg,3,owl\n8,b.jpg,4,fox\n"))
    assert [row[:2] for row in summary(corpus)] == [("a.jpg", ("owl",)), ("b.jpg", ("fox",))]


def test_a_cell_and_a_file_have_limits(write, monkeypatch):
    table = write("t.csv", f"image,keywords,rle\na.jpg,sky,{'1' * MAX_CELL}\n")
    assert read_corpus(table).entries[0].keywords == ("sky",)
    write("t.csv", f'image,keywords,rle\na.jpg,sky,"{"1" * MAX_CELL}1"\n')
    with pytest.raises(LexiViewError, match=r"line 2: a cell is over the limit of [\d,]+ \w+\.$"):
        read_corpus(table)
    monkeypatch.setattr(coco, "MAX_JSON_BYTES", 20)
    with pytest.raises(LexiViewError, match="bytes is over the limit of 20"):
        read_corpus(write("x.json", '{"images": [], "categories": []}'))

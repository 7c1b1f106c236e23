import arff
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexiview.errors import LexiViewError
from lexiview.sources.readers import find_test, read_corpus

HEADER = """% A comment
@RELATION x
@attribute b1 {0,1}
@attribute 'Polar Bear' {0,1}
@attribute\tb2\tnumeric
@attribute sky {0,1}
@DATA
"""
LABELS = """<labels xmlns="http://mulan.sourceforge.net/labels">
<label name="Polar Bear"><label name="sky"/></label></labels>"""
COREL = {
    "words": "sky\nSea\nsun\n",
    "document_words": "1 3 -99\n2.0000000e+00 -99 -99\n",
    "blob_counts": "3\n1\n",
    "cluster_membership": "4\n4\n1\n2\n",
    "image_nums": "1000\n1001\n",
    "test_1_document_words": "2 1 -99\n",
    "test_1_blob_counts": "2\n",
    "test_1_cluster_membership": "5 1\n",
    "test_1_image_nums": "1002\n",
}


def contents(corpus):
    return [(entry.keywords, entry.blobs) for entry in corpus.entries]


@pytest.fixture
def labels(write):
    write("a-stray.xml", "<not")
    return write("x.xml", LABELS)


@pytest.mark.parametrize(
    "rows",
    [
        "1,1,0,0\n0,0,2,1\n0,0,0,0",
        "1, '1', 0.0, 0\r\n\r\n0,0,2,1 % why\r\n0,0,0,0\r\n",
        "{0 1,1 1}\n{2 2, 3 1}\n{}",
    ],
)
def test_sparse_and_dense_rows_agree(write, labels, rows):
    corpus = read_corpus(write("x.arff", HEADER + rows))
    assert corpus.blob_count == 2
    assert contents(corpus) == [(("polar bear",), (0,)), (("sky",), (1, 1)), ((), ())]


@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 3), st.booleans())), st.booleans())
def test_what_another_library_writes_is_read_back(tmp_path_factory, rows, sparse):
    folder = tmp_path_factory.mktemp("arff")
    rows = [(0, 0, 1), *((a, b, int(sky)) for a, b, sky in rows)]
    data = [{n: v for n, v in enumerate(row) if v} for row in rows] if sparse else rows
    attributes = [("a", "NUMERIC"), ("b", "NUMERIC"), ("sky", ["0", "1"])]
    (folder / "x.arff").write_text(
        arff.dumps({"relation": "x", "attributes": attributes, "data": data})
    )
    (folder / "x.xml").write_text('<labels><label name="sky"/></labels>')
    assert contents(read_corpus(folder)) == [
        (("sky",) * s, (0,) * a + (1,) * b) for a, b, s in rows
    ]


def test_a_sparse_row_leaves_out_the_first_value_not_zero(write, labels):
    corpus = read_corpus(
        write("x.arff", HEADER.replace("sky {0,1}", "sky {yes,no}") + "{}\n{3 no}")
    )
    assert [entry.keywords for entry in corpus.entries] == [("sky",), ()]


def test_a_folder_gives_its_training_and_test_files(write, labels, tmp_path):
    train = write("x-train-sparse.arff", HEADER + "{1 1}\n{3 1}")
    assert find_test(train) is None
    test = write("x-test.arff", HEADER + "1,1,0,0")
    assert (find_test(train), find_test(test)) == (test, None)
    corpus = read_corpus(tmp_path)
    assert corpus == read_corpus(train, test)
    assert (corpus.name, [e.split for e in corpus.entries]) == ("x", ["train", "train", "test"])
    write("y-train.arff", HEADER)
    with pytest.raises(LexiViewError, match="several corpora"):
        read_corpus(tmp_path)


def test_a_test_file_with_other_blobs_is_refused(write, labels):
    other = write("y.arff", HEADER.replace("@DATA", "@attribute b3 numeric\n@data") + "{1 1}")
    with pytest.raises(LexiViewError, match=r"3 blobs.*2 blobs"):
        read_corpus(write("x.arff", HEADER + "{1 1}"), other)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (HEADER + "1,1,0", "line 8: 3 values for 4"),
        (HEADER + "{0 1,1", "line 8: a sparse row"),
        (HEADER + "{4 1}", "line 8: index 4"),
        (HEADER + "1,1,0.37,0", "line 8: 'b2' is 0.37"),
        (HEADER + "1,?,0,0", "line 8: 'Polar Bear' is ?"),
        (HEADER.replace("sky", "sea") + "{}", "no Mulan XML"),
        ("@attribute\n@data\n", "header is not valid"),
        ("image,keywords", "no @data"),
    ],
)
def test_a_bad_arff_names_the_cause(write, labels, text, cause):
    with pytest.raises(LexiViewError, match=cause):
        read_corpus(write("x.arff", text))


def test_both_layouts_of_corel5k_agree(corpora):
    sparse, dense = (corpora / f"corel5k-blobs/Corel5k-test{x}.arff" for x in ("-sparse", ""))
    assert contents(read_corpus(sparse)) == contents(read_corpus(dense))


def test_the_corel_release_counts_from_one(write, tmp_path):
    for name, text in COREL.items():
        write(name, text)
    corpus = read_corpus(tmp_path)
    assert corpus == read_corpus(tmp_path / "document_words")
    assert corpus.blob_count == 5
    assert [(e.name, e.keywords, e.blobs, e.split) for e in corpus.entries] == [
        ("1000", ("sky", "sun"), (3, 3, 0), "train"),
        ("1001", ("sea",), (1,), "train"),
        ("1002", ("sea", "sky"), (4, 0), "test"),
    ]


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("document_words", "0\n1", "has word 0"),
        ("document_words", "1\nsky", "line 2"),
        ("blob_counts", "3\n2", "4 regions"),
        ("image_nums", "1000", "1 image, but"),
        ("cluster_membership", "0 1 1 1", "count from 1"),
    ],
)
def test_a_corel_release_that_disagrees_with_itself_is_refused(write, tmp_path, file, text, cause):
    for name, content in (COREL | {file: text}).items():
        write(name, content)
    with pytest.raises(LexiViewError, match=cause):
        read_corpus(tmp_path)

import hashlib

import pytest

from lexiview.errors import LexiViewError
from lexiview.sources.download import RELEASES, Release, download
from lexiview.sources.readers import read_corpus
from tests.programs import serving


@pytest.fixture(autouse=True)
def mirror(tmp_path, monkeypatch):
    """The folder that a local server offers in place of the real address."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    with serving(folder) as address:
        monkeypatch.setenv("LEXIVIEW_MIRROR", f"{address}/")
        yield folder


def test_files_are_fetched_once_into_the_data_folder(mirror, monkeypatch, user_folder):
    monkeypatch.setitem(RELEASES, "tiny", Release("", {"a": hashlib.sha256(b"1").hexdigest()}))
    (mirror / "a").write_bytes(b"1")
    assert download("tiny") == user_folder / "tiny"
    (mirror / "a").unlink()
    assert (download("tiny") / "a").read_bytes() == b"1"


def test_a_changed_file_is_refused_and_not_kept(mirror, tmp_path):
    (mirror / "Corel5k.xml").write_text("something else")
    with pytest.raises(LexiViewError, match="hash differs"):
        download("corel5k", tmp_path / "out")
    assert not list((tmp_path / "out").iterdir())


def test_failures_get_a_message():
    with pytest.raises(LexiViewError, match="404"):
        download("corel5k")
    with pytest.raises(LexiViewError, match="Choose from: corel5k"):
        download("corel6k")


def test_the_published_files_match_the_pinned_hashes(mirror, corpora):
    for file in (corpora / "corel5k-blobs").iterdir():
        (mirror / file.name).write_bytes(file.read_bytes())
    assert len(read_corpus(download("corel5k")).entries) == 5000

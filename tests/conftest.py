import os
from pathlib import Path

import pytest
from hypothesis import settings

import lexiview
from lexiview.pipeline.sample import sample_copy
from tests.farm import make_farm
from tests.stripes import RECIPE, make_stripes

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def shared_user_folder(tmp_path_factory):
    """Keeps the fixtures that outlive a test out of the real user's data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("LEXIVIEW_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """An empty one for each test."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LEXIVIEW_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def corpora():
    """The folder of evaluation corpora, which are not shipped."""
    if not os.environ.get("LEXIVIEW_DATA"):
        pytest.skip("set LEXIVIEW_DATA to the folder of evaluation corpora")
    return Path(os.environ["LEXIVIEW_DATA"])


@pytest.fixture
def stripes(tmp_path):
    """A folder of small photos with a keyword table and true masks."""
    return make_stripes(tmp_path / "stripes")


@pytest.fixture
def striped(stripes):
    """Its project, beside the folder."""
    return lexiview.build(stripes, stripes.with_suffix(".lexiview"), **RECIPE)


@pytest.fixture
def farm(tmp_path):
    return make_farm(tmp_path / "farm")


@pytest.fixture
def sample():
    return lexiview.load(sample_copy())


@pytest.fixture(scope="session")
def corel_blobs(corpora, tmp_path_factory):
    folder = corpora / "corel5k-blobs"
    return lexiview.build(
        folder / "Corel5k-train-sparse.arff",
        tmp_path_factory.mktemp("corel") / "corel5k.lexiview",
        test=folder / "Corel5k-test-sparse.arff",
    )

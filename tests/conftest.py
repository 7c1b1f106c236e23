import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def user_folder(tmp_path_factory, monkeypatch):
    """Keeps every test out of the real user's data folder."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("LEXIVIEW_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def corpora():
    """The folder of evaluation corpora, which are not shipped."""
    if not os.environ.get("LEXIVIEW_DATA"):
        pytest.skip("set LEXIVIEW_DATA to the folder of evaluation corpora")
    return Path(os.environ["LEXIVIEW_DATA"])

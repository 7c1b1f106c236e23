import pytest

from lexiview.errors import LexiViewError
from lexiview.progress import silent
from lexiview.vision.learned.weights import load_weights


@pytest.fixture(scope="session")
def official_weights():
    try:
        return load_weights(None, silent)
    except LexiViewError as error:
        pytest.skip(str(error))

import pytest
import safetensors.numpy

from lexiview.errors import LexiViewError
from lexiview.progress import silent
from lexiview.vision.learned.network import WEIGHTS


@pytest.fixture(scope="session")
def official_weights():
    try:
        return safetensors.numpy.load_file(WEIGHTS.fetch(None, silent))
    except LexiViewError as error:
        pytest.skip(str(error))

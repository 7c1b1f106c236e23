import subprocess

import numpy as np
import pytest

from lexiview.errors import Cancelled, LexiViewError
from lexiview.models import thot_models
from lexiview.models.interface import Settings
from tests.models.blobs import training_of

pytest.importorskip("thot")

FITS = [thot_models.fit_ibm2, thot_models.fit_hmm, thot_models.fit_ibm4]
# Only their order tells sun from moon: the two always appear together.
ROWS = [
    ("sky sea", [0, 1]),
    ("sea cat", [1, 2]),
    ("sky cat", [0, 2]),
    ("cat sky", [2, 0]),
    ("sun moon", [3, 4]),
] * 3


@pytest.fixture
def workers(monkeypatch):
    started, start = [], subprocess.Popen

    def record(*arguments, **options):
        started.append(start(*arguments, **options))
        return started[-1]

    monkeypatch.setattr(subprocess, "Popen", record)
    return started


@pytest.mark.parametrize("fit", FITS)
def test_order_settles_what_cooccurrence_cannot(fit, capfd):
    training = training_of([*ROWS, ("", [5]), ("sky", [])], 6)
    model = fit(training, Settings(iterations=5, unlabelled=0.4))
    assert [model.words[j] for j in model.blob_words[:5]] == ["sky", "sea", "cat", "sun", "moon"]
    assert model.peaks[:5].min() > 0.8
    np.testing.assert_allclose(model.table.sum(axis=0), [1, 1, 1, 1, 1, 0], atol=1e-6)
    assert model.unlabelled == 0.4
    assert capfd.readouterr() == ("", "")


def test_no_iterations_leave_the_uniform_table():
    table = thot_models.fit_hmm(training_of(ROWS, 5), Settings(iterations=0)).table
    np.testing.assert_allclose(table, 0.2, rtol=1e-6)


def test_the_longest_image_is_learnt_from_and_a_longer_one_refused():
    rows = [("sky", [0] * thot_models.LONGEST), ("sea", [1])]
    model = thot_models.fit_ibm4(training_of(rows, 2), Settings(iterations=2))
    assert [model.words[j] for j in model.blob_words] == ["sky", "sea"]
    with pytest.raises(LexiViewError, match="at most 200 blobs an image"):
        thot_models.fit_hmm(training_of([("sky", [0] * 201)], 1), Settings("hmm"))


def test_cancelling_ends_the_worker(workers):
    def cancel_once_running(stage, done, total):
        if done:
            raise Cancelled

    with pytest.raises(Cancelled):
        thot_models.fit_ibm4(training_of(ROWS, 5), Settings(iterations=10**9), cancel_once_running)
    assert workers[0].returncode not in (None, 0)


def test_a_worker_that_dies_gives_a_message(workers):
    with pytest.raises(LexiViewError, match="sil-thot stopped"):
        thot_models.fit_hmm(
            training_of(ROWS, 5), Settings(iterations=10**9), lambda *_: workers[0].kill()
        )

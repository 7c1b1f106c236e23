import threading

import huggingface_hub
import numpy as np
import pytest

from lexiview.errors import Cancelled, LexiViewError
from lexiview.progress import silent
from lexiview.vision import analyse
from lexiview.vision.learned.describe import prepare
from lexiview.vision.learned.network import WEIGHTS
from lexiview.vision.networks import network, weights
from lexiview.vision.recipe import Recipe


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("LEXIVIEW_WEIGHTS", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def folder(official_weights, tmp_path):
    """A folder with the official weights, and a name that is not ASCII."""
    source = WEIGHTS.find()
    (tmp_path / "poids é").mkdir()
    (tmp_path / "poids é" / weights.FILE).write_bytes(source.read_bytes())
    return tmp_path / "poids é"


def download_with(download, monkeypatch):
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)


def go_offline(monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError("no route")

    download_with(refuse, monkeypatch)


def test_offline_without_weights_offers_the_ways_out(cache, monkeypatch):
    go_offline(monkeypatch)
    with pytest.raises(LexiViewError, match=r"offline.*--features classic.*--weights FOLDER"):
        prepare(None, silent)
    assert not list(cache.iterdir())


def test_a_folder_serves_offline_and_is_needed_only_once(folder, cache, monkeypatch):
    go_offline(monkeypatch)
    prepare(folder, silent)
    (made,) = cache.iterdir()
    written = made.stat().st_mtime_ns
    prepare(None, silent)
    assert made.stat().st_mtime_ns == written


def test_a_gpu_gets_float_weights(folder, cache, monkeypatch):
    monkeypatch.setattr(network, "working_gpus", lambda: ["CUDAExecutionProvider"])
    prepare(folder, silent)
    (made,) = cache.iterdir()
    assert b"Quantize" not in made.read_bytes()


def test_missing_and_wrong_weights_are_named(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_WEIGHTS", str(tmp_path))
    with pytest.raises(LexiViewError, match=r"model\.safetensors: No such file"):
        prepare(None, silent)
    (tmp_path / weights.FILE).write_bytes(b"something else")
    with pytest.raises(LexiViewError, match=r"model\.safetensors: this is not"):
        prepare(None, silent)


def test_a_clusters_worker_takes_the_weights_that_the_build_names(cache, tmp_path):
    (tmp_path / weights.FILE).write_bytes(b"something else")
    with pytest.raises(LexiViewError, match=r"model\.safetensors: this is not"):
        analyse.describe(np.zeros((8, 8, 3), np.uint8), Recipe(), tmp_path)


def test_a_stalled_download_shows_its_progress_and_can_be_cancelled(cache, monkeypatch):
    release, stopped = threading.Event(), threading.Event()

    def stall(*arguments, tqdm_class, **options):
        with tqdm_class(total=88_000_000, unit="B") as bar:
            bar.update(30_000_000)
            release.wait(10)
            try:
                bar.update(1)
            except Cancelled:
                stopped.set()

    def cancel_at_thirty(stage, done, total):
        if done == 30:
            raise Cancelled

    download_with(stall, monkeypatch)
    with pytest.raises(Cancelled):
        prepare(None, cancel_at_thirty)
    release.set()
    assert stopped.wait(10)
    assert not list(cache.iterdir())

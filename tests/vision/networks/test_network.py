from types import SimpleNamespace

import onnxruntime
import pytest

from lexiview.errors import LexiViewError
from lexiview.progress import silent
from lexiview.vision.networks import network


@pytest.fixture
def cuda_build(monkeypatch):
    """onnxruntime says that it has CUDA, as onnxruntime-gpu does on any computer."""
    listed = ["CUDAExecutionProvider", "CPUExecutionProvider"]
    monkeypatch.setattr(onnxruntime, "get_available_providers", lambda: listed)
    network.working_gpus.cache_clear()
    yield
    network.working_gpus.cache_clear()


@pytest.mark.parametrize(
    ("started", "numbers"),
    [("CUDAExecutionProvider", "float32"), ("CPUExecutionProvider", "int8"), (None, "int8")],
    ids=["works", "falls back", "raises"],
)
def test_only_a_gpu_that_starts_gets_the_float_graph(cuda_build, started, numbers, monkeypatch):
    class Session(onnxruntime.InferenceSession):
        def __init__(self, model, options, providers):
            if not started:
                raise RuntimeError("no CUDA-capable device is detected")
            super().__init__(model, options, ["CPUExecutionProvider"])

        def get_providers(self):
            return [started]

    monkeypatch.setattr(onnxruntime, "InferenceSession", Session)
    assert network.Network("toy", 1, None, "").path.name == f"toy-{numbers}-1.onnx"


def test_a_damaged_graph_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_CACHE", str(tmp_path))
    toy = network.Network("toy", 1, None, "")
    toy.path.write_bytes(b"damaged")
    with pytest.raises(LexiViewError, match=r"toy-.*\.onnx: .* Delete it"):
        toy.load()


def test_a_graph_that_cannot_be_made_leaves_its_cause_and_no_file(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_CACHE", str(tmp_path))
    weights = SimpleNamespace(title="Toy", fetch=lambda *_: tmp_path)
    with pytest.raises(LexiViewError, match=r"cannot make the network: .*'no_such_module'"):
        network.Network("toy", 1, weights, "no_such_module:build").prepare(None, silent)
    assert not list(tmp_path.iterdir())

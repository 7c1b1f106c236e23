"""A network's graph: made once from its weights, cached, and run by onnxruntime."""

import functools
import subprocess
import sys
import tempfile
import threading
from contextlib import nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from lexiview import locations
from lexiview.arrays import Array
from lexiview.errors import LexiViewError
from lexiview.progress import Progress, silent
from lexiview.vision.networks.weights import Weights

_BUILD = f"{__package__}.build"
_GPUS = ("CUDAExecutionProvider", "DmlExecutionProvider")
_CPU = "CPUExecutionProvider"
_on_gpu = threading.Lock()


@dataclass(eq=False)
class Network:
    name: str
    version: int
    """Raised when the graph changes, so that a cached one is not used."""
    weights: Weights
    builder: str
    """`module:function`, from (tensors, quantised) to a graph."""
    threads: int = 1
    _session: Any = field(default=None, init=False)
    _loading: threading.Lock = field(default_factory=threading.Lock, init=False)

    @property
    def path(self) -> Path:
        return locations.cache_folder() / f"{self.name}-{_numbers()}-{self.version}.onnx"

    def is_ready(self) -> bool:
        """Whether it can run without a download."""
        if self.path.is_file():
            return True
        found = self.weights.find()
        return found is not None and found.is_file()

    def prepare(self, folder: Path | None, progress: Progress) -> None:
        """Make sure that the graph is in the cache. `folder` holds weights to make it from."""
        path = self.path
        if path.is_file():
            return
        weights = self.weights.fetch(folder, progress).absolute()
        progress(f"Preparing {self.weights.title}", 0, 0)
        try:
            with tempfile.TemporaryDirectory(dir=path.parent) as drafts:
                draft = Path(drafts, path.name).absolute()
                subprocess.run(
                    [sys.executable, "-m", _BUILD, self.builder, weights, _numbers(), draft],
                    # There, -m finds this very package, and none of the user's files.
                    cwd=Path(__file__).parents[3],
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    errors="replace",
                    check=True,
                )
                draft.replace(path)
        except OSError as error:
            raise LexiViewError(f"{path}: cannot save the network: {error.strerror}.") from error
        except subprocess.CalledProcessError as error:
            cause = error.stderr.strip().rpartition("\n")[2] or f"exit status {error.returncode}"
            raise LexiViewError(f"{path}: cannot make the network: {cause}.") from error

    def load(self) -> None:
        """Do now what the first run would have to."""
        with self._loading:
            self._session = self._session or self._open()

    def run(self, **inputs: Array) -> list[Array]:
        """Thread-safe, and releases the GIL."""
        self.load()
        # DirectML allows one run at a time.
        with _on_gpu if working_gpus() else nullcontext():
            outputs: list[Array] = self._session.run(None, inputs)
        return outputs

    def _open(self) -> Any:
        import onnxruntime

        # A worker on another machine has a cache of its own to fill.
        self.prepare(None, silent)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = self.threads
        # A thread that spins while it waits takes a core from the window.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # Inputs differ in shape, and a plan would be kept for each.
        options.enable_mem_pattern = False
        try:
            return onnxruntime.InferenceSession(self.path, options, [*working_gpus(), _CPU])
        except Exception as error:  # onnxruntime's errors share no narrower base.
            raise LexiViewError(
                f"{self.path}: the network cannot be loaded ({error}). "
                "Delete it, and it will be made again."
            ) from error


def _numbers() -> str:
    return "float32" if working_gpus() else "int8"


@functools.cache
def working_gpus() -> list[str]:
    """The GPU providers that start. onnxruntime lists those it was built with, GPU or none."""
    import onnxruntime

    return [
        name for name in _GPUS if name in onnxruntime.get_available_providers() and _starts(name)
    ]


def _starts(provider: str) -> bool:
    import onnxruntime

    from lexiview.vision.networks.graph import Graph

    graph = Graph({})
    probe = graph.model(graph.add("Relu", graph.input("x", np.float32, [1])))
    try:
        session = onnxruntime.InferenceSession(probe.SerializeToString(), None, [provider])
        session.run(None, {"x": np.ones(1, np.float32)})
    except Exception:
        return False
    # A provider that fails is usually replaced by the processor's, and nothing is raised.
    return provider in session.get_providers()

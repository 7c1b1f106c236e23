"""Preparing the network once, and running it on a photo."""

import functools
import tempfile
import threading
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import onnxruntime
from PIL import Image

from lexiview import locations
from lexiview.arrays import Floats, Pixels
from lexiview.errors import LexiViewError
from lexiview.progress import Progress, silent
from lexiview.vision.learned import PATCH
from lexiview.vision.learned.weights import load_weights

_GRAPH_VERSION = 2
_GPUS = ("CUDAExecutionProvider", "ROCMExecutionProvider", "DmlExecutionProvider")
_loading = threading.Lock()
_on_gpu = threading.Lock()


def prepare(weights: Path | None, progress: Progress) -> None:
    """Make sure that the network is in the cache. `weights` is a folder to take it from."""
    path = _cached_path()
    if path.is_file():
        return
    from lexiview.vision.learned.graph import build_graph

    tensors = load_weights(weights, progress)
    progress("Preparing DINOv2", 0, 0)
    graph = build_graph(tensors, quantised=not _gpus())
    try:
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, path.name)
            draft.write_bytes(graph.SerializeToString())
            draft.replace(path)
    except OSError as error:
        raise LexiViewError(f"{path}: cannot save the network: {error.strerror}.") from error


def cut_patches(pixels: Pixels, grid: tuple[int, int]) -> Floats:
    """The graph's input: the photo, stretched to a whole number of (rows, columns) of patches."""
    rows, columns = grid
    image = Image.fromarray(pixels).resize(
        (columns * PATCH, rows * PATCH), Image.Resampling.BICUBIC
    )
    tiles = np.asarray(image).reshape(rows, PATCH, columns, -1).swapaxes(1, 2)
    return tiles.reshape(1, rows, columns, -1).astype(np.float32)


def run_network(pixels: Pixels, grid: tuple[int, int]) -> Floats:
    """(1 + rows * columns, 384): the class token, and then each patch's.

    Integer scales are shared by all that passes through at once, so photos go one at a time.
    """
    patches = cut_patches(pixels, grid)
    with _loading:
        session = _session()
    # DirectML allows one run at a time.
    with _on_gpu if _gpus() else nullcontext():
        tokens: Floats = session.run(None, {"patches": patches})[0][0]
    return tokens


def _gpus() -> list[str]:
    return [name for name in _GPUS if name in onnxruntime.get_available_providers()]


def _cached_path() -> Path:
    numbers = "float32" if _gpus() else "int8"
    return locations.cache_folder() / f"dinov2-small-{numbers}-{_GRAPH_VERSION}.onnx"


@functools.cache
def _session() -> onnxruntime.InferenceSession:
    # A worker on another machine has a cache of its own to fill.
    prepare(None, silent)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    # Photos differ in shape, and a plan would be kept for each.
    options.enable_mem_pattern = False
    path = _cached_path()
    try:
        return onnxruntime.InferenceSession(path, options, [*_gpus(), "CPUExecutionProvider"])
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise LexiViewError(
            f"{path}: the network cannot be loaded ({error}). Delete it, and it will be made again."
        ) from error

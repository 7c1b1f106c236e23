"""The official weights of DINOv2-small, from Hugging Face or from a folder."""

import hashlib
import io
import os
import threading
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any

import safetensors.numpy

from lexiview.arrays import Floats
from lexiview.errors import Cancelled, LexiViewError, MissingWeights
from lexiview.progress import Progress

REPOSITORY = "facebook/dinov2-small"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
FILE = "model.safetensors"
_SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"
_MEGABYTES = 88


def locate_weights(folder: Path | None, progress: Progress) -> Path:
    """The file in `folder`, else in the folder that LEXIVIEW_WEIGHTS names, else downloaded."""
    named = folder or os.environ.get("LEXIVIEW_WEIGHTS")
    path = Path(named) if named else _download(progress)
    return path / FILE if path.is_dir() else path


def load_weights(folder: Path | None, progress: Progress) -> dict[str, Floats]:
    """The tensors by name."""
    path = locate_weights(folder, progress)
    wanted = f"the {FILE} of {REPOSITORY} on Hugging Face"
    try:
        content = path.read_bytes()
    except OSError as error:
        raise LexiViewError(f"{path}: {error.strerror}. LexiView needs {wanted}.") from error
    # Other weights would give features that no existing project could be compared with.
    if hashlib.sha256(content).hexdigest() != _SHA256:
        raise LexiViewError(f"{path}: this is not {wanted}, or it is damaged.")
    return safetensors.numpy.load(content)


def _download(progress: Progress) -> Path:
    """Fetch into Hugging Face's own cache, on a thread, so that a stalled line can be cancelled."""
    import huggingface_hub
    from tqdm import tqdm  # type: ignore[import-untyped]

    result: Future[str] = Future()
    abandoned = threading.Event()
    received = 0

    class Counter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(file=io.StringIO(), initial=options.get("initial", 0))

        def update(self, n: float = 1) -> None:
            nonlocal received
            if abandoned.is_set():
                raise Cancelled
            super().update(n)
            received = max(received, self.n)

    def fetch() -> None:
        try:
            result.set_result(
                huggingface_hub.hf_hub_download(
                    REPOSITORY, FILE, revision=REVISION, tqdm_class=Counter
                )
            )
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    try:
        while not wait([result], timeout=0.1).done:
            progress("Downloading DINOv2 (MB)", min(received // 10**6, _MEGABYTES), _MEGABYTES)
    finally:
        abandoned.set()
    if failure := result.exception():
        cause = str(failure).partition("\n")[0].partition(". ")[0] or type(failure).__name__
        raise MissingWeights(
            f"The DINOv2 weights ({REPOSITORY}, {_MEGABYTES} MB) are not on this computer and "
            f"could not be downloaded; are you offline? ({cause}) Use --features classic, which "
            f"needs no download, or --weights FOLDER, where the folder holds {FILE}."
        ) from failure
    return Path(result.result())

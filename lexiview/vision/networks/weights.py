"""A network's official weights, from Hugging Face or from a folder."""

import hashlib
import io
import os
import threading
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from lexiview.errors import Cancelled, LexiViewError, MissingWeights
from lexiview.progress import Progress

FILE = "model.safetensors"
_PATIENCE = 10
"""Seconds to wait for a first answer."""


@dataclass(frozen=True)
class Weights:
    """One revision of a repository on Hugging Face."""

    title: str
    repository: str
    revision: str
    sha256: str
    megabytes: int
    advice: str
    """What the user can do when the download fails."""
    in_top_folder: bool = False
    """Whether a weights folder that has no subfolder for this network must hold the file itself."""

    def find(self, folder: Path | None = None) -> Path | None:
        """The file in `folder`, else in the one that LEXIVIEW_WEIGHTS names, else downloaded
        earlier. None means that it needs a download."""
        if named := folder or os.environ.get("LEXIVIEW_WEIGHTS"):
            top = Path(named)
            own = top / self.repository.partition("/")[2]
            if own.is_dir():
                return own / FILE
            if self.in_top_folder:
                return top / FILE if top.is_dir() else top
        import huggingface_hub

        cached = huggingface_hub.try_to_load_from_cache(
            self.repository, FILE, revision=self.revision
        )
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self, folder: Path | None, progress: Progress) -> Path:
        """The file, downloaded if need be, and checked."""
        path = self.find(folder) or _download(self, progress)
        wanted = f"the {FILE} of {self.repository} on Hugging Face"
        try:
            with path.open("rb") as file:
                digest = hashlib.file_digest(file, "sha256").hexdigest()
        except OSError as error:
            raise LexiViewError(f"{path}: {error.strerror}. LexiView needs {wanted}.") from error
        # Other weights would give features that no existing project could be compared with.
        if digest != self.sha256:
            raise LexiViewError(f"{path}: this is not {wanted}, or it is damaged.")
        return path


def _download(weights: Weights, progress: Progress) -> Path:
    """Fetch into Hugging Face's own cache, on a thread, so that a stalled line can be cancelled."""
    import huggingface_hub
    from tqdm import tqdm  # type: ignore[import-untyped]

    url = huggingface_hub.hf_hub_url(weights.repository, FILE, revision=weights.revision)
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
            # This asks once. Offline, the download itself would retry for 23 seconds.
            huggingface_hub.get_hf_file_metadata(url, timeout=_PATIENCE)
            result.set_result(
                huggingface_hub.hf_hub_download(
                    weights.repository, FILE, revision=weights.revision, tqdm_class=Counter
                )
            )
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    try:
        while not wait([result], timeout=0.1).done:
            done = min(received // 10**6, weights.megabytes)
            progress(f"Downloading {weights.title} (MB)", done, weights.megabytes)
    finally:
        abandoned.set()
    if failure := result.exception():
        raise MissingWeights(
            f"The {weights.title} weights ({weights.repository}, {weights.megabytes} MB) are not "
            f"on this computer and could not be downloaded{_cause(failure)} {weights.advice}"
        ) from failure
    return Path(result.result())


def _cause(failure: BaseException) -> str:
    """The end of a sentence. Only a failed connection is put down to being offline."""
    # By name, since huggingface_hub's HTTP library differs between its versions.
    unconnected = type(failure).__name__ in ("ConnectError", "ConnectTimeout")
    if unconnected or isinstance(failure, ConnectionError | TimeoutError):
        return "; are you offline?"
    reason = str(failure).partition("\n")[0].partition(". ")[0].rstrip(".")
    return f": {reason or type(failure).__name__}."

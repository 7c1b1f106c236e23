"""Public corpora that may not be shipped, fetched from pinned sources and checked by hash."""

import os
from dataclasses import dataclass
from pathlib import Path

from lexiview import locations
from lexiview.errors import LexiViewError
from lexiview.progress import Progress, silent


@dataclass(frozen=True)
class Release:
    base_url: str
    sha256: dict[str, str]
    """Of each file, by its name."""


RELEASES = {
    "corel5k": Release(
        "https://raw.githubusercontent.com/tsoumakas/mulan/"
        "43f6389095ad71984264db4387a8074b22bc7d4a/data/multi-label/corel5k",
        {
            "Corel5k.xml": "54ef6a6ccb7ca9b77524052b34b306d5d501661a5609b9d1cc7085b2b597679d",
            "Corel5k-test-sparse.arff": (
                "e8f8e9cd052c43ba7bdfdf99d242f461fc8c2a03163466d921e576887b51d8a7"
            ),
            # Last, so that an interrupted download never passes for a corpus without a test set.
            "Corel5k-train-sparse.arff": (
                "19eb253c447144bea74ffa86b4731a56022addae2ba7d0aab72ad07fdc02e9b3"
            ),
        },
    )
}
_TIMEOUT = 15


def download(name: str, folder: Path | None = None, progress: Progress = silent) -> Path:
    """Fetch the files of `name` that `folder` lacks, and return it for `read_corpus`.

    The environment variable LEXIVIEW_MIRROR replaces the address of the folder that holds them.
    """
    import pooch

    if not (release := RELEASES.get(name.lower())):
        raise LexiViewError(f"There is no corpus '{name}'. Choose from: {', '.join(RELEASES)}.")
    folder = folder or locations.data_folder() / name.lower()
    base_url = (os.environ.get("LEXIVIEW_MIRROR") or release.base_url).rstrip("/")
    pooch.get_logger().setLevel("WARNING")
    for done, (file, digest) in enumerate(release.sha256.items()):
        progress(f"Downloading {name}", done, len(release.sha256))
        url = f"{base_url}/{file}"
        try:
            pooch.retrieve(
                url, digest, file, folder, downloader=pooch.HTTPDownloader(timeout=_TIMEOUT)
            )
        except OSError as error:
            raise LexiViewError(f"{url}: the download into {folder} failed ({error}).") from error
        except ValueError as error:
            raise LexiViewError(
                f"{url}: this is not the published file; its hash differs."
            ) from error
    progress(f"Downloading {name}", len(release.sha256), len(release.sha256))
    return folder

"""Finding a source's project by its photos, wherever either has moved."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import Any

from lexiview.document.entries import Corpus, Entry
from lexiview.errors import LexiViewError
from lexiview.locations import SAMPLE_PROJECT, data_folder
from lexiview.photos.fingerprints import blob_digest, file_digest
from lexiview.pipeline.staging import fingerprint
from lexiview.store.database import SUFFIX, ProjectFile, read_meta
from lexiview.store.descriptions import read_fingerprints
from lexiview.store.images import read_contents
from lexiview.store.lock import path_key
from lexiview.store.migration import open_file
from lexiview.store.registry import registered

_PROBES = 12


@dataclass(frozen=True)
class Known:
    """A project file, as far as can be told without migrating it."""

    file: ProjectFile
    meta: Mapping[str, Any]

    @classmethod
    def at(cls, path: Path) -> "Known":
        file = ProjectFile(path.resolve())
        with file.connect() as database:
            return cls(file, read_meta(database))

    @property
    def sources(self) -> list[Path]:
        return list(map(self.file.located, self.meta.get("sources", ())))

    def is_of(self, source: Path) -> bool:
        return any(_root(own) == _root(source) for own in self.sources[:1])

    @property
    def is_stray(self) -> bool:
        return not any(source.exists() for source in self.sources[:1])


class Matcher:
    """Compares a few of a corpus's photos with those of projects, by content."""

    def __init__(self, corpus: Corpus, source: Path) -> None:
        self._entries, self._source = corpus.entries, source
        self._content = cache(lambda entry, side: fingerprint(entry, side)[0].content)

    def holds(self, known: Known) -> bool:
        """A folder that stayed where it was may have changed more than one that moved."""
        share = self._share(open_file(known.file.path, in_place=False))
        return share >= 0.5 or (share > 0 and known.is_of(self._source))

    def _share(self, file: ProjectFile) -> float:
        with file.connect() as database:
            side, theirs = read_meta(database)["fingerprint_side"], read_contents(database)
            digests = {found.digest for found in read_fingerprints(database)}
        contents, names = {content for _, content in theirs}, {_tail(name) for name, _ in theirs}

        def is_theirs(entry: Entry) -> bool:
            if entry.photo is None:
                return blob_digest(entry.blobs or ()) in contents
            with suppress(LexiViewError):
                if side and file_digest(entry.photo, entry.time) in digests:
                    return True
                return bool(side) and self._content(entry, side) in contents
            return False

        def share(entries: Sequence[Entry]) -> float:
            probes = entries[:: len(entries) // _PROBES + 1]
            return sum(map(is_theirs, probes)) / max(len(probes), 1)

        # The second finds a source that has grown to many times its size.
        namesakes = [entry for entry in self._entries if _tail(entry.name) in names]
        return max(share(self._entries), share(namesakes) * min(len(namesakes) / len(theirs), 1))


def candidates(source: Path) -> list[Known]:
    """The projects that may be the source's, with the one worked on last first.

    One outside the data folder counts only if somebody has worked on it or saved it there.
    """
    homes, root = sorted((data_folder() / "projects").glob(f"*/*{SUFFIX}")), _root(source)
    beside = [path for folder in (root, root.parent) for path in sorted(folder.glob(f"*{SUFFIX}"))]
    found = []
    for path in dict.fromkeys(path.resolve() for path in (*homes, *registered(), *beside)):
        with suppress(LexiViewError):
            known = Known.at(path)
            wanted = known.meta.get("worked") or path.parent.parent == homes_folder()
            if (
                wanted
                and (known.is_of(source) or known.is_stray)
                and path != SAMPLE_PROJECT.resolve()
            ):
                found.append(known)
    return sorted(found, key=lambda k: (-(k.meta.get("worked") or 0), not k.is_of(source)))


def homes_folder() -> Path:
    return (data_folder() / "projects").resolve()


def new_home(source: Path) -> Path:
    """Where a source that was given no project file gets one."""
    root = _root(source)
    folders = (f"{path_key(root)}{f'-{n}' * (n > 1)}" for n in count(1))
    paths = (homes_folder() / folder / f"{root.stem}{SUFFIX}" for folder in folders)
    return next(path for path in paths if not path.exists())


def _root(source: Path) -> Path:
    source = source.resolve()
    return source.parent if source.name.lower() == "keywords.csv" else source


def _tail(name: str) -> str:
    return name.rpartition("/")[2]

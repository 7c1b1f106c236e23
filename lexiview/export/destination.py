"""Putting a set of files into a folder: all of it or none, and over nothing that is the user's.

A set is written under `new` in a hidden work folder. Then the earlier set moves to `old`, `new` is
renamed `ready`, and its contents move into place. Whatever interrupts this, `_settle` can tell
from the name which set the folder is to keep.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import TextIO

from lexiview.errors import EarlierExport, LexiViewError
from lexiview.files import reported
from lexiview.locations import EXPORT_MANIFEST
from lexiview.naming import amount
from lexiview.progress import Progress
from lexiview.store.lock import claim_folder
from lexiview.version import __version__

CHECKSUMS = "lexiview-export.sha256"
"""Lists every other file of the set, as `sha256sum` would."""
_WORK = ".lexiview-partial"


@dataclass(frozen=True)
class Report:
    folder: Path
    images: int
    notes: list[str]
    contents: str = ""
    """Such as `20 images (COCO, by TM)`."""


@dataclass(frozen=True)
class Draft:
    """A set being written. Files are named by their path in it, with forward slashes."""

    root: Path
    out: Path
    earlier: Mapping[str, str]
    """The checksum of each file of the set that this one replaces."""
    notes: list[str] = field(default_factory=list)
    checksums: dict[str, str] = field(default_factory=dict)
    """Of the files that `write` made, which need not be read again."""
    _folders: dict[str, bool] = field(default_factory=dict)
    """Those made so far, and whether `out` has one of the same name."""

    def path(self, name: str) -> Path:
        return Path(self._place(name))

    def open(self, name: str) -> TextIO:
        # Each small write would let go of the GIL for too short a time for the window to take it.
        return self.path(name).open("w", 2**20, encoding="utf-8", newline="")

    def write(self, name: str, data: bytes) -> None:
        with open(self._place(name), "wb") as file:  # noqa: PTH123 (a Path costs as much again)
            file.write(data)
        self.checksums[name] = hashlib.sha256(data).hexdigest()

    def _place(self, name: str) -> str:
        if (folder := name.rpartition("/")[0]) not in self._folders:
            (self.root / folder).mkdir(parents=True, exist_ok=True)
            self._folders[folder] = (self.out / folder).exists()
        # `_publish` is the real guard. This one saves waiting for an export that must fail.
        if self._folders[folder] and name not in self.earlier and os.path.lexists(self.out / name):
            raise _in_the_way(self.out / name)
        return f"{self.root}/{name}"


def check_destination(out: Path, overwrite: bool) -> None:
    """Refuse at once what is sure to be refused after the long work."""
    with reported(out):
        if out.exists() and not out.is_dir():
            raise LexiViewError(f"{out}: this is a file. An export needs a folder.")
        if not overwrite and (out / CHECKSUMS).exists():
            raise EarlierExport(f"{out}: this folder holds an earlier export.")


@contextmanager
def drafting(
    out: Path, overwrite: bool, record: Mapping[str, object], progress: Progress
) -> Iterator[Draft]:
    """A draft that becomes the set in `out` if the block ends well. `record` says what made it."""
    out = out.resolve()
    inside, beside = out / _WORK, out.parent / f".{out.name}{_WORK}"
    with reported(out), ExitStack() as stack:
        stack.callback(claim_folder(out).release)
        for abandoned in (inside, beside):
            _settle(abandoned, out)
        check_destination(out, overwrite)
        # A new folder appears by one rename. An existing one may be all that can be written to.
        work = inside if out.exists() else beside
        try:
            draft = Draft(work / "new", out, _read_checksums(out))
            made = datetime.now(UTC).isoformat(timespec="seconds")
            with draft.open(EXPORT_MANIFEST) as file:
                manifest = {"lexiview": __version__, "created": made, **record, "files": CHECKSUMS}
                print(json.dumps(manifest, indent=2, ensure_ascii=False), file=file)
            yield draft
            _write_checksums(draft, progress)
            _publish(draft, work, progress)
        finally:
            _settle(work, out)


def _publish(draft: Draft, work: Path, progress: Progress) -> None:
    for path in _earlier_set(draft, progress):
        retired = work / "old" / path.relative_to(draft.out)
        retired.parent.mkdir(parents=True, exist_ok=True)
        path.rename(retired)
    for _, target in _moves(draft.root, draft.out):
        if os.path.lexists(target):
            raise _in_the_way(target)
    draft.root.rename(work / "ready")


def _settle(work: Path, out: Path) -> None:
    """Put the new set in place if it is ready, or else the earlier one back, and clear up."""
    if not os.path.lexists(work) or work.is_symlink():
        return
    ready, old = work / "ready", work / "old"
    if (kept := ready if ready.exists() else old).exists():
        for source, target in list(_moves(kept, out)):
            if not os.path.lexists(target):
                source.rename(target)
    # While any of the earlier set is left, `ready` must be there to say that it is not wanted.
    if old.exists():
        shutil.rmtree(old)
    shutil.rmtree(work)


def _moves(source: Path, target: Path) -> Iterator[tuple[Path, Path]]:
    """The fewest renames that merge `source` into `target`. None leads through a link."""
    if source.is_dir() and target.is_dir() and not target.is_symlink():
        for child in source.iterdir():
            yield from _moves(child, target / child.name)
    else:
        yield source, target


def _earlier_set(draft: Draft, progress: Progress) -> list[Path]:
    """What is still as LexiView wrote it. A folder with nothing else in it stands for its files."""
    if not draft.earlier:
        return []
    folders = {name[:end] for name in draft.earlier for end, c in enumerate(name) if c == "/"}
    checked, changed = 0, 0

    def untouched(folder: Path, prefix: str) -> tuple[list[str], bool]:
        nonlocal checked, changed
        found, whole = [], True
        with os.scandir(folder) as items:
            for item in items:
                name, within = prefix + item.name, list[str]()
                if name in folders and item.is_dir(follow_symlinks=False):
                    within, ours = untouched(folder / item.name, f"{name}/")
                elif ours := name in draft.earlier and item.is_file(follow_symlinks=False):
                    progress("Checking the earlier export", checked, len(draft.earlier))
                    ours = _checksum(folder / item.name) == draft.earlier[name]
                    checked, changed = checked + 1, changed + (not ours)
                found += [name] if ours else within
                whole &= ours
        return found, whole

    names = untouched(draft.out, "")[0]
    if changed:
        draft.notes.append(f"Kept {amount(changed, 'changed file')} of the earlier export.")
    return [draft.out / name for name in (*names, CHECKSUMS)]


def _read_checksums(out: Path) -> dict[str, str]:
    if not (out / CHECKSUMS).is_file():
        return {}
    with (out / CHECKSUMS).open(encoding="utf-8", errors="surrogateescape") as file:
        return {line[66:].rstrip("\n"): line[:64] for line in file}


def _write_checksums(draft: Draft, progress: Progress) -> None:
    root, names = draft.root, list(_files(draft.root, ""))
    with (root / CHECKSUMS).open(
        "w", encoding="utf-8", errors="surrogateescape", newline=""
    ) as file:
        for done, name in enumerate(names):
            progress("Finishing", done, len(names))
            file.write(f"{draft.checksums.get(name) or _checksum(root / name)}  {name}\n")


def _files(folder: Path, prefix: str) -> Iterator[str]:
    with os.scandir(folder) as items:
        for item in items:
            if item.is_dir():
                yield from _files(folder / item.name, f"{prefix}{item.name}/")
            else:
                yield prefix + item.name


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _in_the_way(path: Path) -> LexiViewError:
    return LexiViewError(
        f"{path}: the export would overwrite this, and LexiView did not write it as it is now. "
        "Move it, or choose another folder."
    )

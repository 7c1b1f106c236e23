"""Reading annotation files, within the limits."""

import os
import re
from pathlib import Path
from typing import Any

import msgspec

from lexiview.errors import LexiViewError
from lexiview.limits import MAX_FILE_BYTES, check_limit

_NOT_A_NUMBER = re.compile(rb"(?<=[:,\[\s])(NaN|-?Infinity)(?=\s*[,\]}])")


def read_bytes(path: Path | str, limit: int = MAX_FILE_BYTES) -> bytes:
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        check_limit(path, os.fstat(file.fileno()).st_size, limit, "bytes")
        return file.read()


def head(path: str) -> bytes:
    """The start of a file, to tell its format by. UTF-16 comes out as ASCII would."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123
            return file.read(65_536).replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    except OSError:
        return b""


def parse_json(data: bytes, subject: object, kind: Any = Any, what: str = "") -> Any:
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except msgspec.ValidationError as error:
        raise LexiViewError(f"{subject}: this is not {what} ({error}).") from error
    except (msgspec.DecodeError, RecursionError) as error:
        # Python writes NaN, which JSON does not have.
        if (b"NaN" in data or b"Infinity" in data) and _NOT_A_NUMBER.search(data):
            return parse_json(_NOT_A_NUMBER.sub(b"null", data), subject, kind, what)
        raise LexiViewError(f"{subject}: this is not valid JSON ({error}).") from error


def visible_files(folder: Path, suffix: str) -> list[Path]:
    """The files in `folder` that end with `suffix` in any letter case, sorted."""
    names = sorted(os.listdir(folder))  # noqa: PTH208 - a Path for each of 100,000 photos is slow
    return [folder / n for n in names if n.lower().endswith(suffix) and not n.startswith(".")]


def find_file(folder: Path, *names: str) -> Path | None:
    """The first of the lower-case `names` that `folder` holds, in any letter case."""
    held = {file.lower(): file for file in os.listdir(folder)}  # noqa: PTH208
    return next((folder / held[name] for name in names if name in held), None)

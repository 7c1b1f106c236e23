"""People's work in the project file: the vocabulary, each image's edits, and their history.

A step of the history holds the rows that it replaced. Undoing it swaps those with the rows in
force, and so does redoing it.
"""

import json
import sqlite3
import time
from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from lexiview.document.document import UNEDITED, Document, Edits, Listing, Rival
from lexiview.document.masks import Mask
from lexiview.document.vocabulary import Vocabulary, Word
from lexiview.errors import LexiViewError
from lexiview.store.database import write_meta

HISTORY_DEPTH = 1000
_KEYS = {"words": "number", "edits": "image"}

Rows = list[tuple[str, int, str | None]]
"""Table, key and value. A value of None stands for no row."""


@dataclass(frozen=True)
class Status:
    revision: int
    """Rises with every change, by anyone."""
    undoable: str | None
    redoable: str | None
    """The titles of the steps that undo and redo would take."""


def read_status(database: sqlite3.Connection) -> Status:
    revision, undoable, redoable = database.execute(
        "SELECT (SELECT value FROM meta WHERE key = 'revision'),"
        " (SELECT title FROM history WHERE NOT undone ORDER BY step DESC),"
        " (SELECT title FROM history WHERE undone ORDER BY step)"
    ).fetchone()
    return Status(int(revision or 0), undoable, redoable)


def read_vocabulary(database: sqlite3.Connection) -> Vocabulary:
    rows = database.execute("SELECT number, value FROM words ORDER BY number").fetchall()
    values = json.loads(f"[{','.join(value for _, value in rows)}]")
    words = {number: Word(**value) for (number, _), value in zip(rows, values, strict=True)}
    return Vocabulary(words, dict(database.execute("SELECT * FROM spellings")))


def read_edits(database: sqlite3.Connection) -> dict[int, Edits]:
    """By image id, for absent images too. An image that was ever edited keeps a row."""
    return {image: _edits(text) for image, text in database.execute("SELECT * FROM edits")}


def read_document(database: sqlite3.Connection, listing: Listing) -> Document:
    return Document(listing, read_vocabulary(database), _by_image(read_edits(database), listing))


def write_vocabulary(database: sqlite3.Connection, old: Vocabulary, new: Vocabulary) -> None:
    """For a build, whose new words are no step of the history."""
    if rows := _word_rows(old, new):
        _swap(database, rows)
        # Redoing could bring back a word whose number has now been given away.
        database.execute("DELETE FROM history WHERE undone")
    spellings = [item for item in new.spellings.items() if item[0] not in old.spellings]
    database.executemany("INSERT INTO spellings VALUES (?, ?)", spellings)
    _count_change(database)


def write_edits(database: sqlite3.Connection, edits: Mapping[int, Edits]) -> None:
    """By image id, as no step of the history."""
    _swap(database, [("edits", image, _text(each)) for image, each in edits.items()])


def save_step(database: sqlite3.Connection, title: str, old: Document, new: Document) -> bool:
    """Write what differs, and say whether anything does."""
    rows = _word_rows(old.vocabulary, new.vocabulary)
    for image, edits in new.edits.items():
        if edits is not old.of(image) and edits != old.of(image):
            rows.append(("edits", _present(database, new.listing, image), _text(edits)))
    if rows:
        database.execute("DELETE FROM history WHERE undone")
        insert = "INSERT INTO history VALUES (NULL, ?, 0, ?)"
        step = database.execute(insert, [title, json.dumps(_swap(database, rows))]).lastrowid or 0
        database.execute("DELETE FROM history WHERE step <= ?", [step - HISTORY_DEPTH])
        _count_change(database, worked=time.time())
    return bool(rows)


def take_step(database: sqlite3.Connection, document: Document, undo: bool) -> Document:
    """Undo the last step, or redo the next."""
    query = f"SELECT step, rows FROM history WHERE undone != ? ORDER BY step {'DESC' * undo}"
    if not (found := database.execute(query, [undo]).fetchone()):
        return document
    spelt = set(document.vocabulary.spellings.values())
    # A word that a person added stays, if the source has since come to use it or a later one.
    rows = [
        (table, key, value)
        for table, key, value in json.loads(found[1])
        if value or table != "words" or key > max(spelt, default=0)
    ]
    update = "UPDATE history SET undone = ?, rows = ? WHERE step = ?"
    database.execute(update, [undo, json.dumps(_swap(database, rows)), found[0]])
    _count_change(database, worked=time.time())
    edits = {key: _edits(value) for table, key, value in rows if table == "edits"}
    vocabulary = read_vocabulary(database) if len(edits) < len(rows) else document.vocabulary
    changed = _by_image(edits, document.listing)
    return Document(document.listing, vocabulary, {**document.edits, **changed})


def _count_change(database: sqlite3.Connection, **meta: object) -> None:
    write_meta(database, revision=read_status(database).revision + 1, **meta)


def _present(database: sqlite3.Connection, listing: Listing, image: int) -> int:
    """The image's id, if a build has not since taken the image out."""
    query = "SELECT id FROM images WHERE id = ? AND position IS NOT NULL"
    if not (row := database.execute(query, [int(listing.ids[image])]).fetchone()):
        raise LexiViewError(
            f"{listing.names[image]}: this photo has changed or left the project since it was "
            "opened. Open the project again."
        )
    return int(row[0])


def _swap(database: sqlite3.Connection, rows: Rows) -> Rows:
    """Put these rows in force, and give those that were."""
    before: Rows = []
    for table, key, value in rows:
        where = f"FROM {table} WHERE {_KEYS[table]} = ?"
        (old,) = database.execute(f"SELECT value {where}", [key]).fetchone() or (None,)
        before.append((table, key, old or ("{}" if table == "edits" else None)))
        database.execute(f"DELETE {where}", [key])
        if value is not None:
            database.execute(f"INSERT INTO {table} VALUES (?, ?)", [key, value])
    return before


def _by_image(edits: Mapping[int, Edits], listing: Listing) -> dict[int, Edits]:
    images = {id: image for image, id in enumerate(listing.ids.tolist())} if edits else {}
    return {images[id]: each for id, each in edits.items() if id in images}


def _word_rows(old: Vocabulary, new: Vocabulary) -> Rows:
    return [
        ("words", number, json.dumps({key: value for key, value in vars(word).items() if value}))
        for number, word in (new.words.items() if new is not old else ())
        if word != old.words.get(number)
    ]


def _text(edits: Edits) -> str:
    def plain(value: Mask | Rival) -> object:
        if isinstance(value, Rival):
            return [value.origin, value.mask]
        return [*value.size, b64encode(value.data).decode()]

    values = {name: getattr(edits, name) for name in UNEDITED.__dataclass_fields__}
    return json.dumps({name: value for name, value in values.items() if value}, default=plain)


def _edits(text: str) -> Edits:
    def mask(stored: list[Any]) -> Mask:
        return Mask((stored[0], stored[1]), b64decode(stored[2]))

    values = json.loads(text)
    values |= {name: tuple(values[name]) for name in ("added", "removed") if name in values}
    values |= {name: mask(values[name]) for name in ("corrections", "draft") if name in values}
    rivals = tuple(Rival(origin, mask(stored)) for origin, stored in values.pop("rivals", ()))
    return Edits(**values, rivals=rivals)

"""Giving a copy of a project the newer regions, features and fits of its original."""

from lexiview.store.database import ProjectFile
from lexiview.store.images import read_contents

_VERSIONS = "SELECT name, version FROM analyses"


def is_behind(copy: ProjectFile, original: ProjectFile) -> bool:
    """Whether the original has later versions of the same analyses, of the same photos."""
    with copy.connect() as ours, original.connect() as theirs:
        old, new = (dict(database.execute(_VERSIONS)) for database in (ours, theirs))
        later = old.keys() == new.keys() and any(new[name] > old[name] for name in old)
        return later and read_contents(ours) == read_contents(theirs)


def take_derived(copy: ProjectFile, original: ProjectFile) -> None:
    """The copy's document stays as it is."""
    with copy.connect() as ours, original.connect() as theirs:
        for table in ("descriptions", "analyses", "fits", "refinements"):
            ours.execute(f"DELETE FROM {table}")
            rows = theirs.execute(f"SELECT * FROM {table}")
            ours.executemany(
                f"INSERT INTO {table} VALUES ({','.join('?' * len(rows.description))})", rows
            )

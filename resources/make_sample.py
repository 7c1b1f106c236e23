"""Builds sample_data/sample.lexiview: both feature sets, and the fits for the first paint."""

import sqlite3
from contextlib import closing

import lexiview
from lexiview.explorer.saved_state import Choices, remember
from lexiview.explorer.state import Selection
from lexiview.locations import SAMPLE_FOLDER, SAMPLE_PROJECT
from lexiview.models.interface import Settings
from lexiview.pipeline.fitting import keep_fit
from lexiview.pipeline.prediction import Prediction

# A test photo on which TM gives the coral to "rock", and RTM hands it back.
OPENING_PHOTO = "images/clownfish.jpg"


def main() -> None:
    SAMPLE_PROJECT.unlink(missing_ok=True)
    lexiview.build(SAMPLE_FOLDER, SAMPLE_PROJECT, features="classic")
    dataset = lexiview.build(SAMPLE_FOLDER, SAMPLE_PROJECT, features="dinov2").dataset
    for name in ("tm", "ntm", "rtm"):
        prediction = Prediction.of(dataset, Settings(name))
        keep_fit(dataset, prediction.settings, prediction.model)
    remember(dataset, Choices(selection=Selection(dataset.names.index(OPENING_PHOTO))))
    with closing(sqlite3.connect(SAMPLE_PROJECT)) as database:
        # Stamps say when and where the files were written, which is of no use elsewhere.
        database.executescript("UPDATE files SET stamp = ''; VACUUM")


if __name__ == "__main__":
    main()

"""The whole of the default path, on real photos: DINOv2, and then the continuous model."""

import csv
import shutil

import lexiview
from tests.stripes import write_rows

WORDS = {"grass", "cow", "sheep", "sky", "tree", "building", "aeroplane"}


def test_it_labels_unseen_photos_well(corpora, tmp_path):
    source = corpora / "msrc"
    with (source / "keywords.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if set(row["keywords"].split("; ")) <= WORDS]
    shutil.copy(source / "classes.txt", tmp_path)
    write_rows(
        tmp_path,
        [[source / r["image"], r["keywords"], r["split"], source / r["mask"]] for r in rows[::2]],
    )
    project = lexiview.build(tmp_path)
    assert (project.analyses, project.best_model) == (("dinov2",), "continuous")
    assert len(project.test_rows) >= 20
    assert lexiview.evaluate(project, "continuous")["continuous"]["miou"] > 0.62

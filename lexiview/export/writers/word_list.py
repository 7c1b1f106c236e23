"""CSV: `annotations.csv`, with a row for each image."""

from lexiview.export.annotations import predicted_words
from lexiview.export.job import Job
from lexiview.render.text import write_csv


def write(job: Job) -> None:
    project = job.project
    predicted = predicted_words(job.labels, job.rows, job.progress)
    rows = (
        (
            project.names[row],
            "test" if project.listing.is_test[row] else "train",
            "; ".join(project.keywords[row]),
            "; ".join(words),
        )
        for row, words in zip(job.rows.tolist(), predicted, strict=True)
    )
    with job.draft.open("annotations.csv") as file:
        write_csv(file, [("image", "split", "keywords", "predicted")])
        write_csv(file, rows)

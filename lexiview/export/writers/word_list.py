"""CSV: `annotations.csv`, with a row for each image."""

from lexiview.export.annotations import predicted_words
from lexiview.export.job import Job
from lexiview.render.text import write_csv


def write(job: Job) -> None:
    dataset = job.dataset
    predicted = predicted_words(job.labels, job.images, job.progress)
    rows = (
        (
            dataset.names[image],
            "test" if dataset.is_test[image] else "train",
            "; ".join(dataset.keywords[image]),
            "; ".join(words),
            int(job.labels.document.of(image).reviewed),
        )
        for image, words in zip(job.images.tolist(), predicted, strict=True)
    )
    with job.draft.open("annotations.csv") as file:
        write_csv(file, [("image", "split", "keywords", "predicted", "reviewed")])
        write_csv(file, rows)

"""The translation table: `table.csv`, with a row for each word and a column for each blob."""

import numpy as np

from lexiview.export.job import Job
from lexiview.render.charts import HeatMap
from lexiview.render.text import write_table


def write(job: Job) -> None:
    model = job.labels.prediction.table_model
    assert model is not None
    table = HeatMap("", model.table, model.words, np.arange(model.table.shape[1]))
    with job.draft.open("table.csv") as file:
        write_table(file, table, job.progress)

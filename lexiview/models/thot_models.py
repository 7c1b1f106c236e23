"""The alignment models that read order: IBM Model 2, the HMM and IBM Model 4, by sil-thot.

sil-thot holds the interpreter lock for a whole pass over the corpus and cannot be interrupted,
so it runs in a process of its own: `thot_worker.py`.
"""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

import numpy as np
from scipy import sparse

from lexiview.errors import LexiViewError
from lexiview.models import translation
from lexiview.models.counts import from_counts
from lexiview.models.data import Training
from lexiview.models.interface import Settings
from lexiview.models.table import TableModel
from lexiview.progress import Progress, silent

LONGEST = 200
"""sil-thot's HMM and Model 4 pass over a longer sentence without a word."""


def fit_ibm2(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    return _fit(("Ibm1", "Ibm2"), training, settings, progress)


def fit_hmm(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    return _fit(("Ibm1", "Hmm"), training, settings, progress)


def fit_ibm4(training: Training, settings: Settings, progress: Progress = silent) -> TableModel:
    return _fit(("Ibm1", "Hmm", "Ibm4"), training, settings, progress)


def _fit(
    stages: tuple[str, ...], training: Training, settings: Settings, progress: Progress
) -> TableModel:
    """Each stage starts from the one before, and runs `settings.iterations` iterations."""
    if not settings.iterations:
        # All start from the uniform table, which sil-thot does not store.
        return translation.fit(training, replace(settings, model="tm"), progress)
    blobs = training.images.region_blobs
    blob_starts = blobs.indptr[training.images.starts]
    for unit, starts in (("blobs", blob_starts), ("keywords", training.keyword_starts)):
        if (longest := np.diff(starts).max(initial=0)) > LONGEST:
            raise LexiViewError(
                f"The model '{settings.model}' takes at most {LONGEST} {unit} an image, "
                f"and a training image has {longest}."
            )
    with TemporaryDirectory() as folder:
        corpus, table = Path(folder, "corpus.npz"), Path(folder, "table.npz")
        np.savez(
            corpus,
            blobs=blobs.indices,
            blob_starts=blob_starts,
            words=training.keyword_ids,
            word_starts=training.keyword_starts,
        )
        arguments = [str(corpus), str(table), str(settings.iterations), *stages]
        _run_worker(arguments, len(stages) * settings.iterations, progress)
        with np.load(table) as cells:
            values = cells["values"], (cells["words"], cells["blobs"])
    shape = len(training.words), blobs.shape[1]
    return from_counts(sparse.csr_array(values, shape=shape), training, settings)


def _run_worker(arguments: list[str], steps: int, progress: Progress) -> None:
    # Not multiprocessing, whose child would run the top level of a user's script again.
    with subprocess.Popen(
        [sys.executable, "-P", str(Path(__file__).with_name("thot_worker.py")), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        errors="replace",
        # Several threads would add up the counts in a different order on every run.
        env=os.environ | {"OMP_NUM_THREADS": "1"},
    ) as worker:
        lines: list[str] = []
        reader = Thread(target=lines.extend, args=[worker.stdout])
        reader.start()
        try:
            while reader.is_alive():
                progress("Training", min(len(lines), steps), steps)
                reader.join(0.1)
        except BaseException:
            worker.kill()
            reader.join()
            raise
    if worker.returncode:
        reason = "".join(lines[-1:]).strip() or f"exit status {worker.returncode}"
        raise LexiViewError(f"sil-thot stopped while training: {reason}")

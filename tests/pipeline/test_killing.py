"""A process killed at any moment loses no saved correction, and leaves a project that opens."""

import multiprocessing
import random
import time
from itertools import count

import numpy as np

import lexiview
from tests.stripes import RECIPE, make_stripes, paint, read_rows, write_rows
from tests.work import named

WHOLE = np.ones((32, 48), bool)


def toil(source, path, out, job, saved, started):
    project = lexiview.load(path)
    # A first round warms the imports and kernels, so that the kill lands in the work itself.
    for turn in count():
        if turn == 1:
            started.set()
        if job == "build":
            paint(source / "changing.png", *random.sample(["sky", "grass", "sand", "fox"], 2))
            lexiview.build(source, path, **RECIPE | {"seed": turn})
        elif job == "export":
            lexiview.export_set(project, out, "coco", model="tm", name="-", overwrite=True)
        else:
            project.paint(0, WHOLE, str(saved.value + 1))
            saved.value += 1


def test_twenty_kills(tmp_path):
    source, path, out = (
        make_stripes(tmp_path / "source", 2),
        tmp_path / "p.lexiview",
        tmp_path / "out",
    )
    paint(source / "changing.png", "sky", "fox")
    write_rows(source, [*read_rows(source), ["changing.png", "sky", "train", ""]])
    project = lexiview.build(source, path, **RECIPE)
    project.paint(0, WHOLE, "0")
    spawn, moments = multiprocessing.get_context("spawn"), random.Random(0)
    saved = spawn.RawValue("i", 0)
    for kill in range(20):
        job, started = ("correct", "build", "export")[kill % 3], spawn.Event()
        process = spawn.Process(target=toil, args=(source, path, out, job, saved, started))
        process.start()
        assert started.wait(120)
        time.sleep(moments.uniform(0, 0.15))
        assert process.is_alive()
        process.kill()
        process.join()

        project = lexiview.load(path)
        (word,) = np.unique(named(project, 0))
        assert int(word) - saved.value in (0, 1)
        assert len(project.images.features().regions) == 50
    assert (
        lexiview.export_set(project, out, "coco", model="tm", name="-", overwrite=True).images == 24
    )

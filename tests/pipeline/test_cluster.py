import os
import signal

import numpy as np
import pytest
from distributed import Client, LocalCluster

import lexiview
from tests.stripes import RECIPE, make_stripes


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as local:
        yield local


def test_a_cluster_builds_the_same_project_even_if_a_worker_is_killed(cluster, tmp_path):
    source = make_stripes(tmp_path / "source", 8)
    with Client(cluster) as client:
        doomed = list(client.run(os.getpid).values())[:1]

    def kill_one(stage, done, total):
        if stage == "Analysing photos" and done >= 20 and doomed:
            os.kill(doomed.pop(), signal.SIGKILL)

    here = lexiview.build(source, tmp_path / "here.lexiview", **RECIPE)
    address = cluster.scheduler_address
    there = lexiview.build(
        source, tmp_path / "there.lexiview", cluster=address, progress=kill_one, **RECIPE
    )
    assert not doomed
    assert (there.names, there.skipped) == (here.names, [])
    assert np.array_equal(there.images.features().regions, here.images.features().regions)
    assert np.array_equal(there.fit().table, here.fit().table)

    lexiview.annotate(here, source / "masks", tmp_path / "a", "csv", model="tm")
    lexiview.annotate(here, source / "masks", tmp_path / "b", "csv", model="tm", cluster=address)
    assert (tmp_path / "a/annotations.csv").read_text() == (
        tmp_path / "b/annotations.csv"
    ).read_text()

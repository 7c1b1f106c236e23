import queue
import threading

import pytest

from lexiview.explorer.lanes import Lane


@pytest.fixture
def rig():
    posted = queue.Queue()
    lane = Lane("test", posted.put)

    def drain():
        while lane.busy:
            posted.get(timeout=10)()

    yield lane, drain
    lane.stop()
    assert lane.join(10)


def gated(value):
    started, gate = threading.Event(), threading.Event()

    def work(progress):
        started.set()
        gate.wait(10)
        progress("", 0, 0)
        return value

    return work, started, gate


def test_the_running_job_finishes_and_only_the_waiting_one_is_replaced(rig):
    (lane, drain), results = rig, []
    work, started, gate = gated("running")
    lane.submit("slot", work, results.append, results.append)
    started.wait(10)
    for value in ("replaced", "latest"):
        lane.submit("slot", lambda _, value=value: value, results.append, results.append)
    gate.set()
    drain()
    assert results == ["running", "latest"]


def test_a_cancelled_job_delivers_nothing_and_a_failed_one_its_error(rig):
    (lane, drain), results = rig, []
    work, started, gate = gated("late")
    lane.submit("slot", work, results.append, results.append)
    started.wait(10)
    lane.cancel()
    lane.submit("slot", lambda _: 1 / 0, results.append, lambda error: results.append(type(error)))
    gate.set()
    drain()
    assert results == [ZeroDivisionError]

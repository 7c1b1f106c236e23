import subprocess
import sys

LATE_LIBRARY = """
import numpy
from threadpoolctl import threadpool_info
from lexiview.workers import workers
with workers():
    pass
import scipy.linalg
before = threadpool_info()
with workers():
    assert {library["num_threads"] for library in threadpool_info()} <= {1}
assert threadpool_info() == before
"""


def test_a_pool_holds_even_a_library_that_was_loaded_later_to_one_thread():
    subprocess.run([sys.executable, "-c", LATE_LIBRARY], check=True)

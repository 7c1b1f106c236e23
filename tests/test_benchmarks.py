"""The benchmarks are too slow for the suite, but must keep up with the names that they use."""

from importlib import import_module
from pathlib import Path

import pytest

MODULES = sorted(path.stem for path in Path(__file__).parents[1].glob("benchmarks/*.py"))


@pytest.mark.parametrize("name", MODULES)
def test_a_benchmark_finds_all_that_it_imports(name):
    try:
        module = import_module(f"benchmarks.{name}")
    except ModuleNotFoundError as error:
        if error.name not in ("torch", "transformers", "thot", "resource"):
            raise
        pytest.skip(f"needs {error.name}")
    assert module.__doc__

"""The first waits in the window: after dropping a folder, and after installing. Needs a display.

    python -m benchmarks.waiting [--turns N] [drop] [cold] [views]

The baseline of `drop` is the whole build, as the import dialog estimates it. That of `cold` is the
same first use without a pause after the start. `views` times the slider with each view open.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora
from benchmarks.checkouts import HERE, python


def report(title: str, turns: int, *arguments: object, cold: bool = False) -> None:
    runs = []
    for _ in range(turns):
        with TemporaryDirectory() as home:
            variables = dict.fromkeys(["LEXIVIEW_HOME", *["NUMBA_CACHE_DIR"] * cold], home)
            runs.append(python(HERE, "-m", "benchmarks.window", "-", *arguments, **variables))
    shown = [name for name in runs[0] if name not in ("seconds", "MB", "opening")]
    medians = (f"{name} {statistics.median(run[name] for run in runs):.3g} s" for name in shown)
    print(f"{title}: {'; '.join(medians)}", flush=True)


def drop(turns: int) -> None:
    with TemporaryDirectory() as folder:
        sample = Path(folder, "sample")
        shutil.copytree(HERE / "sample_data", sample, ignore=shutil.ignore_patterns("*.lexiview"))
        sources = [sample, corpora.data("voc"), corpora.data("corel5k-photos")]
        if turns > 1:
            sources += corpora.generated_photos(100_000), corpora.tagged_photos(100_000)
        for source in sources:
            report(f"drop, {source.name}", turns, "--drop", source)
        report("drop, sample, just after installing", turns, "--drop", sample, cold=True)


def cold(turns: int) -> None:
    for task in ("explore", "label"):
        for pause in (0, 15):
            report(f"cold, after {pause} s in {task}", turns, "--cold", task, pause, cold=True)


def views(turns: int) -> None:
    with TemporaryDirectory() as home:
        copy = corpora.copy_of("masked", home).path
        command = [sys.executable, "-m", "benchmarks.window", copy, "--views"]
        subprocess.run(command, env=os.environ | {"LEXIVIEW_HOME": home}, check=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["drop", "cold", "views"])
    parser.add_argument("--turns", type=int, default=3)
    options = parser.parse_args()
    for part in options.parts:
        {"drop": drop, "cold": cold, "views": views}[part](options.turns)

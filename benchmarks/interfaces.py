"""Python, the command line and the window, against 0.1.0. The window needs a display.

    python -m benchmarks.interfaces [--turns N] [--same-regions] [PART ...]

Each version works on a project that it built itself. With --same-regions both get copies of the one
that 0.1.0 built, whose photos have fewer regions.
"""

import argparse
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from benchmarks import corpora, kernel
from benchmarks.checkouts import HERE, Figures, built_by, compare, python, released

SOURCES = {
    "sample": lambda: HERE / "sample_data",
    "corel5k-blobs": lambda: corpora.data("corel5k-blobs"),
    "corel5k-photos": lambda: corpora.data("corel5k-photos"),
    "blobs-100000": lambda: corpora.generated_blobs(100_000),
}
CLASSIC_GRID = "--features", "classic", "--regions", "grid6"
CALLS = """
import json, statistics, sys, time, lexiview
path, out, form = sys.argv[1:]
project = lexiview.load(path)
lexiview.evaluate(project, "tm", iterations=1)
calls = {
    "load": (9, lambda n: lexiview.load(path).words),
    "fit rtm": (9, lambda n: project.fit(alpha=1 + n)),
    "evaluate rtm": (5, lambda n: lexiview.evaluate(project, "rtm", alpha=11 + n)),
    "fit the best model": (1, lambda n: project.fit(project.best_model)),
    "export_set": (1, lambda n: lexiview.export_set(project, out, form)),
}
for title, (repeats, call) in calls.items():
    times = []
    for n in range(repeats):
        started = time.perf_counter()
        call(n)
        times.append(time.perf_counter() - started)
    print(json.dumps({title: statistics.median(times)}))
"""
CONTINUOUS = """
import json, sys, time, lexiview, lexiview.models.continuous, scipy.optimize
project = lexiview.load(sys.argv[1])
started = time.perf_counter()
figures = lexiview.evaluate(project, "continuous")["continuous"]
print(json.dumps({"fit and evaluate": time.perf_counter() - started, "F1": figures["f1"]}))
"""


@contextmanager
def copied(checkout: Path, project: Path) -> Iterator[tuple[Path, str, partial]]:
    """A copy with nothing stored in it; an empty home folder; and `python`, for that home."""
    copy = project.with_stem("copy")
    for left in project.parent.glob(f"{copy.name}*"):
        left.unlink()
    shutil.copy(project, copy)
    with closing(sqlite3.connect(copy)) as database, database:
        database.execute("DELETE FROM fits")
    with TemporaryDirectory() as home:
        yield copy, home, partial(python, checkout, LEXIVIEW_HOME=home)


def everywhere(name: str, same_regions: bool, checkout: Path) -> Figures:
    source, form = SOURCES[name](), "csv" if "blobs" in name else "coco"
    project = built_by(released() if same_regions else checkout, name, source)
    with copied(checkout, project) as (copy, home, run):
        # Any migration happens here, and is not timed.
        figures = run("-c", CALLS, copy, f"{home}/a", form)
        commands = {
            "evaluate": [copy, "--model=rtm"],
            "export": [copy, f"{home}/b", f"--format={form}"],
        }
        if name != "corel5k-photos":
            commands["build"] = [source, "-o", f"{home}/new.lexiview"]
        for verb, options in commands.items():
            figures[f"lexiview {verb}"] = run("-m", "lexiview", verb, *options)["seconds"]
        # Photos open in Label the first time, which 0.1.0 lacks.
        window = "-m", "benchmarks.window", copy
        first, *openings = [run(*window, "--opening")["opening"] for _ in range(4)]
        figures |= run(*window)
    del figures["seconds"], figures["MB"]
    return figures | {"opening": sorted(openings)[1], "first opening": first}


def corpus(name: str, options: argparse.Namespace) -> None:
    ours = compare(name, partial(everywhere, name, options.same_regions), options.turns)
    if name.startswith("corel5k"):
        share = kernel.thot_seconds() / ours["slider, new α"]
        print(f"A new α takes 1/{share:.0f} of sil-thot's 100 iterations on the blobs")


def start(options: argparse.Namespace) -> None:
    def measure(checkout: Path) -> Figures:
        with TemporaryDirectory() as home:
            run = partial(python, checkout, LEXIVIEW_HOME=home)
            window = "-m", "benchmarks.window", "-", "--opening"
            return {
                "lexiview --help": run("-m", "lexiview", "--help")["seconds"],
                "the sample, the very first time": run(*window, NUMBA_CACHE_DIR=home)["opening"],
                "the sample": run(*window)["opening"],
            }

    compare("start", measure, 3 * options.turns)


def continuous(options: argparse.Namespace) -> None:
    def measure(name: str, source: Path, recipe: tuple[str, ...], checkout: Path) -> Figures:
        with copied(checkout, built_by(checkout, name, source, *recipe)) as (copy, _, run):
            return run("-c", CONTINUOUS, copy)

    generated = (corpora.generated_photos(count) for count in (10_000, 100_000))
    sets = [("corel5k-photos", SOURCES["corel5k-photos"](), ())]
    for name, *rest in (*sets, *((source.name, source, CLASSIC_GRID) for source in generated)):
        compare(f"continuous, {name}", partial(measure, name, *rest), options.turns)


def growth(options: argparse.Namespace) -> None:
    def measure(count: int, checkout: Path) -> Figures:
        project, figures = built_by(checkout, f"blobs-{count}", corpora.generated_blobs(count)), {}
        with copied(checkout, project) as (copy, _, run):
            for model in ("tm", "ntm", "rtm", "borrow"):
                found = run("-m", "lexiview", "evaluate", copy, f"--model={model}")
                figures |= {f"evaluate {model}": found["seconds"], f"  {model}, MB": found["MB"]}
        return figures

    for count in (10_000, 100_000):
        compare(f"blobs-{count}", partial(measure, count), options.turns)


def photo_size(options: argparse.Namespace) -> None:
    noise = np.random.default_rng(0).integers(256, size=(30, 40, 3), dtype=np.uint8)

    def measure(folder: str, checkout: Path) -> Figures:
        with TemporaryDirectory() as home:
            build = "build", folder, "-o", f"{home}/p.lexiview"
            return python(checkout, "-m", "lexiview", *build, LEXIVIEW_HOME=home)

    for megapixels in (1, 12, 100):
        with TemporaryDirectory() as folder:
            height = round((megapixels * 0.75e6) ** 0.5)
            Image.fromarray(noise).resize((height * 4 // 3, height)).save(Path(folder, "0.jpg"))
            for number in range(1, 8):
                os.link(Path(folder, "0.jpg"), Path(folder, f"{number}.jpg"))
            rows = (f"{number}.jpg,word{number % 3},train" for number in range(8))
            Path(folder, "keywords.csv").write_text("\n".join(["image,keywords,split", *rows]))
            heading = f"building from 8 JPEGs of {megapixels} megapixels"
            compare(heading, partial(measure, folder), options.turns)


PARTS = {
    "start": start,
    **{name: partial(corpus, name) for name in SOURCES},
    "continuous": continuous,
    "growth": growth,
    "photo-size": photo_size,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--same-regions", action="store_true")
    arguments = parser.parse_args()
    for part in arguments.parts:
        PARTS[part](arguments)

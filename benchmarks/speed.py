"""Times each feature through the window, the command line and Python.

    python -m benchmarks.speed [kernel] [start] [window] [views]
                               [interfaces] [scaling] [photo-size]

With no argument it runs them all. The window needs a display; `xvfb-run` will do.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

import lexiview
from benchmarks import corpora, kernel
from lexiview.export.formats import FORMATS
from lexiview.locations import SAMPLE_FOLDER
from lexiview.pipeline.relocation import save_as
from lexiview.store.migration import open_file

# A process of its own, because a child starts with its parent's peak memory.
MEASURING = """
import resource, subprocess, sys, time
started = time.perf_counter()
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
OPENING = "command to labelled photo"
PROJECTS = "sample", "corel5k-blobs", "corel5k-photos", "blobs-100000"


def command(*arguments: object) -> tuple[float, float]:
    """The seconds and peak megabytes of one `lexiview` command."""
    own = [sys.executable, "-m", "lexiview", *map(str, arguments)]
    result = subprocess.run([sys.executable, "-c", MEASURING, *own], capture_output=True, text=True)
    if result.returncode:
        sys.exit(result.stderr)
    seconds, kilobytes = map(float, result.stdout.split())
    return seconds, kilobytes / 1024


def fresh_copy(name: str, folder: str) -> Path:
    """So that no stored fit or view carries over from one measurement to the next."""
    copy = Path(folder, f"{name}.lexiview")
    save_as(open_file(corpora.project(name)), copy)
    return copy


def in_window(project: object, *options: str, **variables: str) -> dict[str, float]:
    started, figures = time.time(), {}
    arguments = [sys.executable, "-m", "benchmarks.window", str(project), *options]
    for line in subprocess.check_output(arguments, env=os.environ | variables).splitlines():
        figures |= json.loads(line)
    return {OPENING: figures.pop("opened at") - started, **figures}


def start() -> None:
    print(f"start: --help {statistics.median(command('--help')[0] for _ in range(7)):.2f} s")
    with TemporaryDirectory() as home:
        # The very first time, there is no copy of the sample and no compiled kernel.
        bare = dict.fromkeys(("LEXIVIEW_HOME", "NUMBA_CACHE_DIR"), home)
        first, *later = (
            in_window("-", "--opening", **variables)[OPENING]
            for variables in [bare] + [{"LEXIVIEW_HOME": home}] * 5
        )
    print(
        f"start: the sample, labelled, {statistics.median(later):.2f} s; "
        f"the first time {first:.2f} s"
    )


def window() -> None:
    thot = kernel.main()
    for name in PROJECTS:
        with TemporaryDirectory() as home:
            figures = in_window(fresh_copy(name, home), LEXIVIEW_HOME=home)
        openings = []
        for _ in range(5):
            with TemporaryDirectory() as home:
                openings.append(
                    in_window(fresh_copy(name, home), "--opening", LEXIVIEW_HOME=home)[OPENING]
                )
        figures[OPENING] = statistics.median(openings)
        for title, value in figures.items():
            amount = f"{value:.0f}" if "MB" in title else f"{value * 1000:.1f} ms"
            against = title == "slider, new α" and name.startswith("corel5k")
            print(
                f"window: {name}: {title}: {amount}"
                + f" (1/{thot / value:.0f} of sil-thot)" * against
            )


def views() -> None:
    with TemporaryDirectory() as home:
        arguments = [
            sys.executable,
            "-m",
            "benchmarks.window",
            fresh_copy("masked", home),
            "--views",
        ]
        subprocess.run(arguments, env=os.environ | {"LEXIVIEW_HOME": home}, check=True)


def interfaces() -> None:
    for name in PROJECTS:
        with TemporaryDirectory() as folder:
            path = fresh_copy(name, folder)
            project = lexiview.load(path)
            project.fit()
            form = "coco" if project.dataset.has_photos else "csv"
            calls = {
                "load": lambda path=path: lexiview.load(path).words,
                "fit rtm": lambda project=project: project.fit(alpha=1),
                "evaluate rtm": lambda project=project: lexiview.evaluate(project, "rtm", alpha=1),
                "fit the best model": lambda project=project: project.fit(project.best_model),
                f"export {form}": lambda project=project, form=form: lexiview.export_set(
                    project, Path(folder, "a"), form
                ),
            }
            for title, call in calls.items():
                print(f"python: {name}: {title}: {kernel.median_seconds(call, 1):.3f} s")
            for arguments in (
                ("evaluate", path, "--model", "rtm"),
                ("export", path, Path(folder, "b"), "--format", form),
            ):
                print(
                    "command: {}: {}: {:.2f} s, {:.0f} MB".format(
                        name, arguments[0], *command(*arguments)
                    )
                )
    sources = {
        "sample, dinov2": (SAMPLE_FOLDER,),
        "sample, classic": (SAMPLE_FOLDER, "--features", "classic"),
        "corel5k-blobs": (corpora.data("corel5k-blobs"),),
        "corel5k-photos, grid": (
            corpora.data("corel5k-photos"),
            "--features",
            "classic",
            "--regions",
            "grid",
        ),
        "blobs-100000": (corpora.generated_blobs(100_000),),
    }
    for name, arguments in sources.items():
        with TemporaryDirectory() as folder:
            built = command("build", *arguments, "-o", Path(folder, "p.lexiview"))
        print("command: {}: build: {:.2f} s, {:.0f} MB".format(name, *built))


def scaling() -> None:
    """Whole commands, at 10,000 and at 100,000 images."""
    jobs = [("blobs", "evaluate", f"--model={model}") for model in ("tm", "ntm", "rtm", "borrow")]
    jobs += [("blobs", "export", f"--format={form}") for form in ("csv", "table")]
    jobs += [("photos", "evaluate", "--model=continuous")]
    jobs += [
        ("photos", "export", f"--format={form}") for form in FORMATS if FORMATS[form].needs_photos
    ]
    with TemporaryDirectory() as folder:
        paths = {
            kind: [fresh_copy(f"{kind}-{count}", folder) for count in (10_000, 100_000)]
            for kind in ("blobs", "photos")
        }
        for kind, verb, option in jobs:
            measured = []
            # These write the most, so they take the test images alone: a tenth of each set.
            options = [option] + ["--split=test"] * option.endswith(
                ("labelme", "crops", "overlays", "html")
            )
            for path in paths[kind]:
                with TemporaryDirectory() as out:
                    measured += command(verb, path, *[out] * (verb == "export"), *options)
            print(
                "scaling: {} {}: {:.1f} s, {:.0f} MB → {:.1f} s, {:.0f} MB".format(
                    verb, " ".join(options), *measured
                )
            )


def photo_size() -> None:
    noise = Image.fromarray(
        np.random.default_rng(0).integers(256, size=(30, 40, 3), dtype=np.uint8)
    )
    for megapixels in (1, 12, 100):
        with TemporaryDirectory() as folder:
            height = round((megapixels * 0.75e6) ** 0.5)
            noise.resize((height * 4 // 3, height)).save(Path(folder, "0.jpg"))
            for number in range(1, 8):
                os.link(Path(folder, "0.jpg"), Path(folder, f"{number}.jpg"))
            rows = (f"{number}.jpg,word{number % 3},train" for number in range(8))
            Path(folder, "keywords.csv").write_text("\n".join(["image,keywords,split", *rows]))
            built = command("build", folder, "-o", Path(folder, "p.lexiview"))
        print(
            "photo size: 8 JPEGs of {} megapixels: {:.1f} s, {:.0f} MB".format(megapixels, *built)
        )


PARTS = {
    "start": start,
    "window": window,
    "views": views,
    "interfaces": interfaces,
    "scaling": scaling,
    "photo-size": photo_size,
}

if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)
    for part in sys.argv[1:] or PARTS:
        (PARTS | {"kernel": kernel.main})[part]()

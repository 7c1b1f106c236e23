"""The figures of docs/performance.md, for this checkout and for another, in turns.

    python -m benchmarks.released OTHER [PROJECT ...]     OTHER is a checkout, such as of 0.1.0

Both get copies of one project, which OTHER builds, so that they work on the same regions. TURNS
sets how many runs each median is of.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import corpora
from benchmarks.exporting import HERE

SOURCES = {
    "sample": lambda: [HERE / "sample_data"],
    "corel5k-blobs": lambda: [corpora.data("corel5k-blobs")],
    "corel5k-photos": lambda: [corpora.data("corel5k-photos")],
    "blobs-100000": lambda: [corpora.generated_blobs(100_000)],
}
CALLS = """
import json, sys, time, lexiview
path, out, form = sys.argv[1:]
project = lexiview.load(path)
project.fit(), lexiview.evaluate(project, "tm")
calls = {
    "load": lambda n: lexiview.load(path).words,
    "fit rtm": lambda n: project.fit(alpha=1 + n),
    "evaluate rtm": lambda n: lexiview.evaluate(project, "rtm", alpha=11 + n),
    "fit the best model": lambda n: project.fit(project.best_model),
    "export_set": lambda n: lexiview.export_set(project, out, form),
}
for place, (title, call) in enumerate(calls.items()):
    times = []
    for n in range(5 if place < 3 else 1):
        started = time.perf_counter()
        call(n)
        times.append(time.perf_counter() - started)
    print(json.dumps({title: sorted(times)[len(times) // 2]}))
"""


def run(checkout: Path, home: str, *arguments: object) -> tuple[float, dict[str, float]]:
    """The seconds that it took, and the figures that it printed."""
    variables, figures = os.environ | {"LEXIVIEW_HOME": home, "PYTHONPATH": str(checkout)}, {}
    command, started = [sys.executable, *map(str, arguments)], time.time()
    done = subprocess.run(command, cwd=checkout, env=variables, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    for line in done.stdout.splitlines():
        figures |= json.loads(line) if line.startswith("{") else {}
    if "opened at" in figures:
        figures["command to labelled image"] = figures.pop("opened at") - started
    return time.time() - started, figures


def measure(checkout: Path, name: str, project: Path) -> dict[str, float]:
    with TemporaryDirectory() as home:
        copy, form = project.with_stem(f"{name}-copy"), "csv" if "blobs" in name else "coco"
        for left in project.parent.glob(f"{copy.name}*"):
            left.unlink()
        shutil.copy(project, copy)
        # Any migration happens here, and is not timed.
        figures = run(checkout, home, "-c", CALLS, copy, f"{home}/a", form)[1]
        commands = {
            "evaluate": [copy, "--model=rtm"],
            "export": [copy, f"{home}/b", f"--format={form}"],
        }
        if name != "corel5k-photos":
            commands["build"] = [*SOURCES[name](), "-o", f"{home}/new.lexiview"]
        for verb, options in commands.items():
            figures[f"lexiview {verb}"] = run(checkout, home, "-m", "lexiview", verb, *options)[0]
        return figures | run(checkout, home, "-m", "benchmarks.window", copy)[1]


def compare(other: Path, name: str) -> None:
    if not (project := corpora.folder() / f"{name}-theirs.lexiview").exists():
        with TemporaryDirectory() as home:
            run(other, home, "-m", "lexiview", "build", *SOURCES[name](), "-o", project)
    found = defaultdict(lambda: ([], []))
    for _ in range(int(os.environ.get("TURNS", 3))):
        for side, checkout in enumerate((other, HERE)):
            for title, value in measure(checkout, name, project).items():
                found[title][side].append(value)
    for title, sides in found.items():
        theirs, ours = (statistics.median(values or [float("nan")]) for values in sides)
        print(f"{name}: {title}: {theirs:.4g} to {ours:.4g}, {ours / theirs:.2f}", flush=True)


if __name__ == "__main__":
    for each in sys.argv[2:] or SOURCES:
        compare(Path(sys.argv[1]), each)

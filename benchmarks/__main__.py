"""Runs the benchmarks of speed: all, or those named. See docs/performance.md.

python -m benchmarks [--quick] [NAME ...]
"""

import argparse
import os
import subprocess
import sys
import time
from importlib.util import find_spec

from benchmarks.checkouts import HERE, released

# Each module's arguments in full, and in the quick form, which leaves out those with None.
MODULES = {
    "kernel": ("", ""),
    "interfaces": ("", "--turns 1 start sample corel5k-blobs"),
    "waiting": ("", "--turns 1 drop"),
    "exporting": ("", "--quick"),
    "reading": ("", "--quick"),
    "teaching": ("", ""),
    "reviewing": ("learning brush", "brush"),
    "ncut": ("", "--photos 10"),
    "features": ("", None),
    "outlining": ("--only speed", None),
    "suggestions": ("speed", None),
}
NEED_PYTORCH = "features", "outlining"


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", default=list(MODULES), help=", ".join(MODULES))
    parser.add_argument("--quick", action="store_true", help="small sets, and one turn of each")
    options, failed, started = parser.parse_args(), [], time.perf_counter()
    variables = os.environ | {"LEXIVIEW_RELEASED": str(released())}
    for name in options.names:
        if (arguments := MODULES[name][options.quick]) is None:
            continue
        print(f"\n# {name}", flush=True)
        command = [sys.executable, "-u", "-m", f"benchmarks.{name}", *arguments.split()]
        if name in NEED_PYTORCH and not (find_spec("torch") and find_spec("transformers")):
            print("Skipped: its peer needs `pip install torch transformers`.")
        elif subprocess.call(command, cwd=HERE, env=variables):
            failed.append(name)
    print(
        f"\nTook {(time.perf_counter() - started) / 60:.1f} minutes.",
        *map("{} failed.".format, failed),
    )
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main())

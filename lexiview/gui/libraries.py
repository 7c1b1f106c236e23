"""Qt's system libraries on Linux. Without one of them, Qt aborts instead of raising.

Run as a module, this installs the missing ones on Debian and Ubuntu, and names them elsewhere.
"""

import ctypes
import os
import shutil
import subprocess
import sys

from lexiview.locations import RESOURCES


def missing_libraries() -> dict[str, str]:
    """Each library that does not load, with the Debian package that has it."""
    missing = {}
    if sys.platform == "linux":
        for line in (RESOURCES / "qt-libraries.txt").read_text(encoding="ascii").splitlines():
            library, package = line.split()
            try:
                ctypes.CDLL(library)
            except OSError:
                missing[library] = package
    return missing


def advice(missing: dict[str, str]) -> str:
    return (
        f"The window needs these system libraries: {', '.join(missing)}. "
        f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
    )


def install() -> int:
    missing = missing_libraries()
    if not missing:
        return 0
    if not shutil.which("apt-get"):
        print(advice(missing), file=sys.stderr)
        return 1
    print(
        f"Installing Qt's system libraries with apt-get: {' '.join(missing.values())}", flush=True
    )
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.call([*apt, "update"])
    return subprocess.call([*apt, "install", "-y", *missing.values()])


if __name__ == "__main__":
    sys.exit(install())

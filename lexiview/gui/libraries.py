"""Qt's system libraries on Linux. Without one of them, Qt aborts instead of raising.

Run as a module, this installs the missing ones and any packages named as arguments on Debian and
Ubuntu, and names them elsewhere. So it needs only the standard library.
"""

import ctypes
import os
import shutil
import subprocess
import sys

_PACKAGES = {
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
    "libX11-xcb.so.1": "libx11-xcb1",
    "libdbus-1.so.3": "libdbus-1-3",
    "libfontconfig.so.1": "libfontconfig1",
    "libglib-2.0.so.0": "libglib2.0-0",
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-randr.so.0": "libxcb-randr0",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxcb-xfixes.so.0": "libxcb-xfixes0",
    "libxcb-xkb.so.1": "libxcb-xkb1",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
}


def missing_libraries() -> dict[str, str]:
    """Each library that does not load, with the Debian package that has it."""
    missing = {}
    for library, package in _PACKAGES.items() if sys.platform == "linux" else ():
        try:
            ctypes.CDLL(library)
        except OSError:
            missing[library] = package
    return missing


def advice(missing: dict[str, str]) -> str:
    return (
        f"The window needs these from the system: {', '.join(missing)}. "
        f"On Debian or Ubuntu: sudo apt-get install {' '.join(missing.values())}"
    )


def install(others: list[str]) -> int:
    missing = missing_libraries() | {package: package for package in others}
    if not missing:
        return 0
    if not shutil.which("apt-get"):
        print(advice(missing), file=sys.stderr)
        return 1
    print(f"Installing system packages with apt-get: {' '.join(missing.values())}", flush=True)
    apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
    subprocess.call([*apt, "update"])
    return subprocess.call([*apt, "install", "-y", *missing.values()])


if __name__ == "__main__":
    sys.exit(install(sys.argv[1:]))

"""Other programs that tests call, and a server of their own."""

import json
import shutil
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest


def program(name):
    return shutil.which(name) or pytest.skip(f"{name} is not on the PATH")


def read_tags(*arguments):
    command = [program("exiftool"), "-json", "-recurse", *map(str, arguments)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def write_tags(*arguments):
    subprocess.run([program("exiftool"), "-q", "-overwrite_original", *arguments], check=True)


@contextmanager
def serving(folder):
    """Offers the folder on this computer, and gives its address."""
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with (
        ThreadingHTTPServer(("127.0.0.1", 0), handler) as server,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()

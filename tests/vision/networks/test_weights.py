import hashlib
import os
import re
import socket
import subprocess
import sys
from dataclasses import replace

import huggingface_hub
import pytest

from lexiview.errors import LexiViewError, MissingWeights
from lexiview.progress import silent
from lexiview.vision.networks.weights import FILE, Weights

CONTENT = b"weights"
TOY = Weights("Toy", "owner/toy", "0" * 40, hashlib.sha256(CONTENT).hexdigest(), 1, "Wait.")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LEXIVIEW_WEIGHTS", str(tmp_path))
    return tmp_path


@pytest.mark.parametrize("in_top_folder", [False, True])
def test_each_network_is_found_in_a_subfolder_of_its_name(folder, in_top_folder):
    (folder / FILE).write_bytes(b"another network's")
    (folder / "toy").mkdir()
    (folder / "toy" / FILE).write_bytes(CONTENT)
    weights = replace(TOY, in_top_folder=in_top_folder)
    assert weights.fetch(None, silent) == folder / "toy" / FILE
    (folder / "toy" / FILE).write_bytes(CONTENT[:-1])
    with pytest.raises(LexiViewError, match=r"toy.model\.safetensors: this is not"):
        weights.fetch(None, silent)


def test_a_folder_that_is_for_another_network_leaves_this_one_to_download(folder):
    (folder / FILE).write_bytes(b"another network's")
    assert TOY.find() is None


@pytest.mark.parametrize(
    ("failure", "cause"),
    [
        (ValueError("Unknown scheme for proxy URL. See the docs"), "Unknown scheme for proxy URL"),
        (OSError(28, "No space left on device"), "No space left on device"),
    ],
)
def test_other_failures_are_not_put_down_to_being_offline(failure, cause, monkeypatch):
    def fail(*arguments, **options):
        raise failure

    monkeypatch.setattr(huggingface_hub, "get_hf_file_metadata", lambda *_, **__: None)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", fail)
    with pytest.raises(MissingWeights, match=rf"downloaded: .*{cause}\. Wait\.$"):
        TOY.fetch(None, silent)


def download_from(server, folder, proxied=False):
    """A process that prepares outlining, with no weights, and `server` as its only way out."""
    address = f"127.0.0.1:{server.getsockname()[1]}"
    env = {k: v for k, v in os.environ.items() if "proxy" not in k.lower() and k[:3] != "HF_"}
    env |= {"HF_ENDPOINT": f"http://{address}", "HF_HOME": folder, "LEXIVIEW_CACHE": folder}
    env |= {"ALL_PROXY": f"socks5://{address}"} if proxied else {}
    script = "from lexiview.vision.outlining import *; assert not is_ready(); prepare()"
    return subprocess.Popen(
        [sys.executable, "-c", script], env=env, stderr=subprocess.PIPE, text=True
    )


def test_offline_the_first_failure_is_the_answer(folder):
    with socket.socket() as refusing:
        refusing.bind(("127.0.0.1", 0))
        _, said = download_from(refusing, str(folder)).communicate()
    assert re.search(r"MissingWeights: The SAM.*offline\? .*other tools still work", said)
    assert "Retrying" not in said


def test_a_download_goes_through_a_socks_proxy(folder):
    proxy = socket.create_server(("127.0.0.1", 0))
    proxy.settimeout(60)
    with proxy, download_from(proxy, str(folder), proxied=True), proxy.accept()[0] as connection:
        assert connection.recv(1) == b"\x05"  # The protocol's version.

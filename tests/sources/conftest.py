import av
import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def photos(tmp_path):
    """Makes small photos under the test's folder, and returns the first one's path."""

    def make(*names, size=(12, 8), **options):
        for name in names:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            Image.new("RGB", size, "teal").save(tmp_path / name, **options)
        return tmp_path / names[0]

    return make


@pytest.fixture
def write(tmp_path):
    """Writes a text file under the test's folder, and returns its path."""

    def make(name, text, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return make


@pytest.fixture
def video(tmp_path):
    """Makes a 6-second video with a keyframe every 2 seconds. Frame n has the grey level 4n."""

    def make(name, codec="libx264", keywords=None):
        with av.open(str(tmp_path / name), "w") as container:
            if keywords:
                container.metadata["keywords"] = keywords
            stream = container.add_stream(codec, rate=10, options={"sc_threshold": "0"})
            stream.width, stream.height, stream.gop_size = 64, 48, 20
            if codec == "mjpeg":
                stream.pix_fmt = "yuvj420p"
            for number in range(60):
                pixels = np.full((48, 64, 3), 4 * number, np.uint8)
                pixels[:16, :16] = (255, 0, 0)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)))
            container.mux(stream.encode())
        return tmp_path / name

    return make

"""Keyframes of a video, through PyAV. Times are seconds from the video's first frame."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PIL import Image

from lexiview.errors import LexiViewError, missing_extra
from lexiview.limits import MAX_PIXELS, check_limit

if TYPE_CHECKING:
    from av import VideoFrame, VideoStream
    from av.container import InputContainer

MIN_GAP = 1.0
"""Seconds between keyframes, at least: in some formats every frame is one."""
_TOLERANCE = 0.001
# A playlist with a video's suffix would otherwise make FFmpeg open other files and URLs.
_OPTIONS = {"format_whitelist": "mov,matroska,avi,mpeg,mpegts,mpegvideo,asf,ogg"}
_WITH_XMP = (".mp4", ".m4v", ".mov")
"""Only their demuxer knows the option that asks for XMP."""
_LONG = 120
"""Opening a video reads its whole index, so one of more seconds stays open between frames."""
_IDLE_SECONDS = 3
_idle: dict[threading.Timer, tuple[object, "InputContainer"]] = {}
"""Long videos that nobody is reading, by the timer that will close them."""


def keyframe_times(path: Path) -> Iterator[float]:
    """The times of the frames that the encoder stored whole. Nothing is decoded."""
    with _open(path) as (container, stream):
        due = -_TOLERANCE
        for packet in container.demux(stream):
            stamp = packet.dts if packet.pts is None else packet.pts
            if (
                packet.is_keyframe
                and stamp is not None
                and (time := _seconds(stream, stamp)) >= due
            ):
                yield round(time, 3)
                due = time + MIN_GAP - _TOLERANCE


def video_tags(path: Path) -> dict[str, str]:
    """The container's metadata, with its names in lower case."""
    with _open(path) as (container, _):
        return {
            name.lower(): value.encode(errors="surrogateescape").decode(errors="replace")
            for name, value in container.metadata.items()
        }


def load_frame(path: Path, time: float) -> Image.Image:
    """The first frame at or after `time`, upright and with square pixels."""
    with _open(path, keep=True) as (container, stream):
        frame = _frame_at(container, stream, time)
        if frame is None:
            raise LexiViewError(f"{path}: the video has no frame at {time:g} s.")
        width = round(frame.width * (stream.sample_aspect_ratio or 1))
        check_limit(path, width * frame.height, MAX_PIXELS, "pixels")
        image = Image.fromarray(frame.to_ndarray(width=width, format="rgb24"))
        return image.rotate(90 * round(frame.rotation / 90), expand=True)


def _frame_at(
    container: "InputContainer", stream: "VideoStream", time: float
) -> "VideoFrame | None":
    # In a file without an index a seek can land late, so each further try starts earlier.
    for lead in (0, 2, 20, time + 20):
        stamp = round((time + _TOLERANCE - lead) / (stream.time_base or 1))
        container.seek(max(stamp + (stream.start_time or 0), 0), stream=stream)
        began_in_time = lead > time
        for frame in container.decode(stream):
            late = _seconds(stream, frame.pts or 0) - time
            began_in_time |= late <= _TOLERANCE
            if not began_in_time:
                break
            if late >= -_TOLERANCE:
                return frame
    return None


def _seconds(stream: "VideoStream", stamp: int) -> float:
    return float((stamp - (stream.start_time or 0)) * (stream.time_base or 1))


@contextmanager
def _open(path: Path, keep: bool = False) -> Iterator[tuple["InputContainer", "VideoStream"]]:
    try:
        import av
    except ImportError as error:
        raise missing_extra(f"{path}: reading video", "video") from error
    try:
        with ExitStack() as stack:
            status = path.stat()
            version = path, status.st_size, status.st_mtime_ns
            container = stack.enter_context((keep and _take_idle(version)) or _container(path))
            if not container.streams.video:
                raise LexiViewError(f"{path}: the file holds no video.")
            yield container, container.streams.video[0]
            if keep and (container.duration or 0) > _LONG * av.time_base:
                stack.pop_all()
                _leave_idle(version, container)
    except (av.FFmpegError, OSError) as error:
        raise LexiViewError(f"{path}: the video cannot be read ({error.strerror}).") from error


def _container(path: Path) -> "InputContainer":
    import av

    options = _OPTIONS | ({"export_xmp": "1"} if path.suffix.lower() in _WITH_XMP else {})
    arguments: dict[str, Any] = {"container_options": options}
    if int(av.__version__.partition(".")[0]) < 19:
        # Later versions always do this, and refuse the argument.
        arguments["metadata_errors"] = "surrogateescape"
    container: InputContainer = av.open(str(path.absolute()), "r", **arguments)
    return container


def _take_idle(version: object) -> "InputContainer | None":
    # Whoever pops a container has it to itself, be that a reader or its timer.
    for timer, (held, container) in _idle.copy().items():
        if held == version and _idle.pop(timer, None) is not None:
            timer.cancel()
            return container
    return None


def _leave_idle(version: object, container: "InputContainer") -> None:
    def close() -> None:
        if _idle.pop(timer, None) is not None:
            container.close()

    timer = threading.Timer(_IDLE_SECONDS, close)
    timer.daemon = True
    _idle[timer] = version, container
    timer.start()

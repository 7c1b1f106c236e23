"""Writing PNGs with ISA-L's compression, in a third of Pillow's time or less."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
from isal import isal_zlib as zlib

from lexiview.arrays import Array, Bools, Ints, Pixels

_GREY, _PALETTE, _RGBA = 0, 3, 6
_ROWS_AT_ONCE = 128


def mask_png(values: Ints, palette: bytes) -> bytes:
    """(height, width): uint8 values have the palette's colours, and uint16 ones are grey."""
    if values.itemsize == 1:
        return _png(values.shape, 8, _PALETTE, [_filtered(values, 1)], _chunk(b"PLTE", palette))
    return _png(values.shape, 16, _GREY, [_filtered(values.astype(">u2").view(np.uint8), 2)])


def crop_png(pixels: Pixels, inside: Bools) -> bytes:
    """Clear and black wherever `inside` is not set."""

    def strips() -> Iterator[Array]:
        for top in range(0, len(inside), _ROWS_AT_ONCE):
            part = pixels[top : top + _ROWS_AT_ONCE]
            rgba = np.full((*part.shape[:2], 4), 255, np.uint8)
            for channel in range(3):
                rgba[..., channel] = part[..., channel]
            rgba.view(np.uint32)[..., 0] *= inside[top : top + _ROWS_AT_ONCE]
            yield _filtered(rgba.reshape(len(part), -1), 4)

    return _png(inside.shape, 8, _RGBA, strips())


def _filtered(rows: Array, step: int) -> Array:
    """Each row names the filter "sub", and then has each byte less that of the pixel before."""
    lines = np.empty((len(rows), rows.shape[1] + 1), np.uint8)
    lines[:, 0], lines[:, 1 : step + 1] = 1, rows[:, :step]
    np.subtract(rows[:, step:], rows[:, :-step], out=lines[:, step + 1 :])
    return lines


def _png(
    shape: tuple[int, ...], bits: int, kind: int, strips: Iterable[Array], palette: bytes = b""
) -> bytes:
    packer = zlib.compressobj(1)
    data = b"".join([*(packer.compress(strip.data) for strip in strips), packer.flush()])
    header = _chunk(b"IHDR", struct.pack(">IIBB3x", shape[1], shape[0], bits, kind))
    return b"".join([b"\x89PNG\r\n\x1a\n", header, palette, _chunk(b"IDAT", data), _chunk(b"IEND")])


def _chunk(kind: bytes, data: bytes = b"") -> bytes:
    return b"".join(
        [len(data).to_bytes(4), kind, data, zlib.crc32(data, zlib.crc32(kind)).to_bytes(4)]
    )

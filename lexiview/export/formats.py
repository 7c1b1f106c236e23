"""The export formats by name. Each is a module of `writers`, loaded when it is used."""

from dataclasses import dataclass

from lexiview.errors import LexiViewError


@dataclass(frozen=True)
class Format:
    title: str
    summary: str
    module: str
    needs_photos: bool = True
    needs_regions: bool = True
    """Needs a model that labels regions, not just whole images."""
    needs_table: bool = False
    draws: bool = False
    """Paints overlays, which is slow even for a small photo."""


FORMATS = {
    "coco": Format("COCO", "Photos, and exact outlines in JSON", "coco"),
    "voc": Format("Pascal VOC", "Photos, index masks and boxes", "voc"),
    "yolo": Format("YOLO segmentation", "Photos, polygons and a data.yaml", "yolo"),
    "labelme": Format("labelme", "Photos, each with polygons to edit further", "labelme"),
    "csv": Format("CSV", "Each image's five best words", "word_list", False, False),
    "xmp": Format("XMP sidecars", "Keywords for photo managers", "xmp", True, False),
    "overlays": Format(
        "Overlay pictures", "Photos with tinted, labelled regions", "overlays", draws=True
    ),
    "crops": Format("Crops by word", "Regions cut out, in a folder for each word", "crops"),
    "table": Format(
        "Translation table", "Words by blobs, as CSV", "translation_table", False, False, True
    ),
    "html": Format(
        "HTML gallery", "A searchable page that works offline", "gallery", True, False, draws=True
    ),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise LexiViewError(f"There is no format '{name}'. Choose from {', '.join(FORMATS)}.")
    return FORMATS[name]

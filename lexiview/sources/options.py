"""What a user can say about a source that could be read in several ways."""

from dataclasses import dataclass

from lexiview.errors import LexiViewError

FORMATS = ("table", "corel", "mulan", "coco", "cvat", "voc", "yolo", "labelme", "classes", "photos")


@dataclass(frozen=True)
class ReadOptions:
    """None leaves a choice to the reader. `ReadOptions(**asdict(options))` survives JSON."""

    format: str | None = None
    """One of `FORMATS`."""
    encoding: str | None = None
    """Of the text that is not Unicode and declares no encoding."""
    image_column: str | None = None
    keyword_columns: tuple[str, ...] = ()
    split_column: str | None = None
    """An empty name takes no column."""
    separator: str | None = None
    """Of keywords, besides semicolons and line breaks; "space" and "tab" may be spelt."""

    def __post_init__(self) -> None:
        columns = self.keyword_columns
        object.__setattr__(
            self, "keyword_columns", (columns,) if isinstance(columns, str) else tuple(columns)
        )
        if self.format not in (None, *FORMATS):
            raise LexiViewError(f"'{self.format}' is not one of the formats {', '.join(FORMATS)}.")
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise LexiViewError(
                f"'{self.encoding}' is not an encoding. Try cp1252, cp1251, gbk or shift_jis."
            ) from None


DEFAULTS = ReadOptions()

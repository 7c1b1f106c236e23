"""The errors that users are meant to read."""


class LexiViewError(Exception):
    """A problem that the user can fix. The message names the file and the cause."""


class WouldLoseCorrections(LexiViewError):
    """A build stopped short of publishing. Repeating it with leave to discard is quick."""


class NothingReadable(LexiViewError):
    """A build found no photo to learn from."""


class AnotherSource(LexiViewError):
    """The project is of other photos, and replacing it was not asked for."""


class EarlierExport(LexiViewError):
    """The folder holds an export, and replacing it was not asked for."""


class AmbiguousSource(LexiViewError):
    """A source can be read in several ways. `option` is the field of `ReadOptions` that settles it.

    `headings` are the table's columns, where one of them is to be chosen.
    """

    def __init__(self, message: str, option: str = "", headings: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.option, self.headings = option, headings


class MissingWeights(LexiViewError):
    """The network's weights are not cached, and cannot be downloaded."""


class Cancelled(Exception):
    """Raised by a progress callback to stop the work that called it."""


def missing_extra(purpose: str, extra: str) -> LexiViewError:
    """The error for a feature whose optional dependency is not installed."""
    return LexiViewError(
        f"{purpose} needs the '{extra}' extra. "
        f'In the LexiView folder, run: pip install ".[{extra}]"'
    )

"""The command line. Each way in imports only what it needs, so that it starts at once."""

import io
import sys
from pathlib import Path

from lexiview.errors import LexiViewError

COMMANDS = (
    "build", "import", "evaluate", "export", "annotate", "figures", "download", "sandbox",
    "animate",
)  # fmt: skip
_INTERRUPTED = 130


def main(arguments: list[str] | None = None) -> None:
    """Run what the arguments ask for, and exit with its status."""
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        if not arguments:
            sys.exit(_open(None))
        first, *rest = arguments
        if not rest and first not in COMMANDS and not first.startswith("-"):
            sys.exit(_open(_existing(first)))
        from lexiview.cli.commands import app

        app(arguments, prog_name="lexiview")
    except (LexiViewError, OSError) as error:
        print("Error:", *str(error).splitlines(), file=sys.stderr)
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def window() -> None:
    """The window alone. Without a console, Windows gives a program no streams to write to."""
    sys.stdout = sys.stdout or io.StringIO()
    sys.stderr = sys.stderr or io.StringIO()
    main([str(Path(path).absolute()) for path in sys.argv[1:2]])


def _existing(argument: str) -> Path:
    if (path := Path(argument)).exists():
        return path
    from difflib import get_close_matches

    near = get_close_matches(argument.lower(), COMMANDS, 1)
    advice = f"Did you mean 'lexiview {near[0]}'?" if near else "See 'lexiview --help'."
    raise LexiViewError(f"{argument}: there is no such file, folder or command. {advice}")


def _open(path: Path | None) -> int:
    from lexiview.gui.start import has_display, run

    if has_display():
        return run(path)
    from lexiview.cli.headless import compare_models

    compare_models(path)
    return 0

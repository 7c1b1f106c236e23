"""LexiView: word–blob translation tables for tagged photos. See docs/python.md."""

from typing import TYPE_CHECKING, Any

from lexiview.errors import (
    AmbiguousSource,
    AnotherSource,
    EarlierExport,
    LexiViewError,
    WouldLoseCorrections,
)
from lexiview.version import __version__

if TYPE_CHECKING:
    from lexiview.api import (
        annotate,
        build,
        download,
        evaluate,
        export_set,
        figures,
        from_arrays,
        import_labels,
        load,
        sandbox,
    )
    from lexiview.notebook import (
        confusion,
        favoured_alpha,
        figure,
        overlay,
        show,
        sweep,
        table,
        true_mask,
        word_scores,
    )

__all__ = [
    "AmbiguousSource",
    "AnotherSource",
    "EarlierExport",
    "LexiViewError",
    "WouldLoseCorrections",
    "__version__",
    "annotate",
    "build",
    "confusion",
    "download",
    "evaluate",
    "export_set",
    "favoured_alpha",
    "figure",
    "figures",
    "from_arrays",
    "import_labels",
    "load",
    "overlay",
    "sandbox",
    "show",
    "sweep",
    "table",
    "true_mask",
    "word_scores",
]


def __getattr__(name: str) -> Any:
    # NumPy and SciPy load on first use, so that `lexiview --help` answers at once.
    if name in __all__:
        from lexiview import api, notebook

        return getattr(api if hasattr(api, name) else notebook, name)
    raise AttributeError(f"module 'lexiview' has no attribute '{name}'")


def __dir__() -> list[str]:
    """So that notebooks complete the names that are not loaded yet."""
    return __all__

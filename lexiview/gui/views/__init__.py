"""The linked views, one to a module. A new tab is a module and a line here."""

from lexiview.gui.views.blob_map import MapView
from lexiview.gui.views.blobs import BlobsView
from lexiview.gui.views.convergence import ConvergenceView
from lexiview.gui.views.dominant import DominantView
from lexiview.gui.views.errors import ConfusionView, DifferencesView, ErrorsView
from lexiview.gui.views.frequency import FrequencyView
from lexiview.gui.views.heat_map import TableView
from lexiview.gui.views.paper import PaperView
from lexiview.gui.views.per_word import PerWordView
from lexiview.gui.views.region import RegionView
from lexiview.gui.views.results import ResultsView
from lexiview.gui.views.sweep import SweepView
from lexiview.gui.views.words import WordsView

BESIDE_PHOTO = (WordsView, RegionView, ConfusionView, MapView)
UNDER_PHOTO = (
    DominantView,
    FrequencyView,
    TableView,
    SweepView,
    PerWordView,
    PaperView,
    ResultsView,
    ConvergenceView,
    BlobsView,
    ErrorsView,
    DifferencesView,
)

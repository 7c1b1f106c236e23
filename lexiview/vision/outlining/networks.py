"""SAM 2.1 tiny's weights, and the two graphs that are made from them."""

from lexiview.progress import Progress, silent
from lexiview.vision.networks.network import Network
from lexiview.vision.networks.weights import FILE, Weights
from lexiview.workers import core_count

WEIGHTS = Weights(
    "SAM 2.1",
    "facebook/sam2.1-hiera-tiny",
    revision="de431c4043854a71d8101e17995dfe596bf101a5",
    sha256="48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7",
    megabytes=156,
    advice="Only outlining needs them; the other tools still work. To outline without a "
    f"download, set LEXIVIEW_WEIGHTS to a folder that holds sam2.1-hiera-tiny/{FILE}.",
)
_CORES = core_count()
ENCODER = Network(
    "sam2.1-tiny-encoder", 2, WEIGHTS, f"{__package__}.encoder:build_encoder", min(_CORES, 8)
)
DECODER = Network(
    "sam2.1-tiny-decoder", 2, WEIGHTS, f"{__package__}.decoder:build_decoder", min(_CORES, 4)
)


def is_ready() -> bool:
    """Whether outlining works without a download."""
    return ENCODER.is_ready() and DECODER.is_ready()


def prepare(progress: Progress = silent) -> None:
    """Download the weights and cache the graphs, if that is not done. Raises MissingWeights."""
    ENCODER.prepare(None, progress)
    DECODER.prepare(None, progress)

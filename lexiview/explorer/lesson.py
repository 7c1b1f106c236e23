"""A lesson on the common-word bias. Every claim in it is read off the open corpus."""

from dataclasses import dataclass, replace

import numpy as np

from lexiview.arrays import Bools, Ints
from lexiview.explorer.predictions import Predictions
from lexiview.models.interface import Settings
from lexiview.models.scoring import common_words, hits
from lexiview.pipeline.prediction import Prediction
from lexiview.progress import Progress


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    settings: Settings
    view: str
    """The title of the chart to bring forward."""
    image: int


def write_lesson(predictions: Predictions, on_screen: int, progress: Progress) -> tuple[Step, ...]:
    dataset, alpha = predictions.dataset, predictions.dataset.default_alpha
    rtm = Settings("rtm", alpha)
    plain, scaled = replace(rtm, model="tm"), replace(rtm, model="ntm")
    strong, long = replace(rtm, alpha=5 * alpha), replace(rtm, iterations=1000)
    fitted = {
        settings: predictions.get(dataset.resolve(settings), "train", progress)
        for settings in (plain, scaled, rtm, strong, long)
    }
    tm, image = fitted[plain], _telling_image(fitted[plain], fitted[rtm], on_screen)
    common = common_words(dataset.training.frequency)
    return (
        Step("How often words occur", _skew(tm, common), plain, "Frequency", image),
        Step("TM hands out the blobs", _takeover(tm, common), plain, "Dominant blobs", image),
        Step(
            "NTM rescales each word",
            _rescaling(tm, fitted[scaled], common),
            scaled,
            "Dominant blobs",
            image,
        ),
        Step("RTM: raise α", _prior(tm, fitted[rtm], common), rtm, "Dominant blobs", image),
        Step(
            "Can α be too large?",
            _overshoot(fitted[rtm], fitted[strong], common),
            strong,
            "α sweep",
            image,
        ),
        Step("When to stop", _stopping(fitted[rtm], fitted[long]), rtm, "Convergence", image),
    )


def _telling_image(tm: Prediction, rtm: Prediction, on_screen: int) -> int:
    """A test image where RTM moves area to a rarer keyword: the one on screen, if it will do."""
    dataset = tm.dataset
    images, rows = dataset.images, dataset.test_images
    if not len(rows):
        return on_screen
    regions = images.regions_of(rows)
    before, after = (prediction.regions()[0][regions] for prediction in (tm, rtm))
    right = hits(after[:, None], dataset.keyword_matrix[images.owners[regions]])[:, 0]
    # Area that RTM gets wrong counts against an image, as it would distract.
    gain = images.areas[regions] * ((right & (after > before)) - 1.0 * ~right)
    merit = np.bincount(images.owners[regions], gain, len(images))
    return on_screen if merit[on_screen] > 0.15 else int(rows[merit[rows].argmax()])


def _skew(tm: Prediction, common: Bools) -> str:
    words, frequency = tm.dataset.words, tm.dataset.training.frequency
    verdict = "Words are fairly even here, so expect little bias."
    if common.mean() <= 0.3:
        verdict = "That skew is where the bias comes from."
    return (
        f"“{words[0]}” is on {frequency[0]:,} of the {len(tm.dataset.teaching_images):,} training "
        f"images, and the median word on {np.median(frequency):g}. {common.sum()} of the "
        f"{len(words):,} words make up half of all keywords; call them the common words. {verdict}"
    )


def _takeover(tm: Prediction, common: Bools) -> str:
    blobs = _blobs(tm)
    share = blobs[common].sum() / max(blobs.sum(), 1)
    verdict = "They have not taken over here."
    if share > 1.5 * common.mean():
        verdict = "They win by turning up beside everything."
    return (
        f"TM gives each blob to the word that best explains it. “{tm.dataset.words[0]}” gets "
        f"{blobs[0]}. The common words are {common.mean():.0%} of the vocabulary and hold "
        f"{share:.0%} of the blobs. {verdict} Words with no blob at all: {(blobs == 0).sum()}."
    )


def _rescaling(tm: Prediction, ntm: Prediction, common: Bools) -> str:
    return (
        "NTM divides each word's row by its largest value, so every word peaks somewhere. "
        + _against_tm(tm, ntm, common)
    )


def _prior(tm: Prediction, rtm: Prediction, common: Bools) -> str:
    return (
        f"RTM gives every word the same {rtm.settings.alpha:g} pseudo-counts while it learns. "
        f"{_against_tm(tm, rtm, common)} Drag α to 0 and back, and watch the photo."
    )


def _against_tm(tm: Prediction, other: Prediction, common: Bools) -> str:
    before, after = _blobs(tm), _blobs(other)
    text = (
        f"Against TM, the common words' blobs {_moves(before[common].sum(), after[common].sum())}, "
        f"and words with none {_moves((before == 0).sum(), (after == 0).sum())}."
    )
    if len(tm.dataset.test_images):
        found = _moves(tm.metrics.summary().n_plus, other.metrics.summary().n_plus)
        text += f" Words found at least once in the test images (N+) {found}."
    return text


def _overshoot(rtm: Prediction, strong: Prediction, common: Bools) -> str:
    text = f"At α {strong.settings.alpha:g}, five times the default, "
    if not len(rtm.dataset.test_images):
        moved = _moves(_blobs(rtm)[common].sum(), _blobs(strong)[common].sum())
        return f"{text}the common words' blobs {moved}. There are no test images to score."
    (common_was, common_is), (rare_was, rare_is) = (
        [round(p.metrics.summary(among).recall, 3) for p in (rtm, strong)]
        for among in (common, ~common)
    )
    verdict = "Here the common words pay nothing for it."
    if common_is < common_was:
        verdict = (
            "The common words pay for the rare ones' gain." if rare_is > rare_was else "Too much."
        )
    return (
        f"{text}recall on common words {_moves(common_was, common_is, 's')}, "
        f"and on rare words it {_moves(rare_was, rare_is, 's')}. {verdict}"
    )


def _stopping(rtm: Prediction, long: Prediction) -> str:
    text = "EM never lowers its objective, but that is not what we score. "
    if not len(rtm.dataset.test_images):
        return (
            text + "This corpus has no test images to show the difference. Press Play to watch EM."
        )
    early, late = (round(p.metrics.summary().recall, 3) for p in (rtm, long))
    verdict = (
        "So stopping early is part of the model."
        if late < early
        else "Running on does no harm here."
    )
    return (
        f"{text}From 100 iterations to 1,000, recall {_moves(early, late, 's')}. {verdict} "
        "Press Play to watch EM learn."
    )


def _blobs(prediction: Prediction) -> Ints:
    assert prediction.table_model is not None
    return prediction.table_model.dominant_blobs


def _moves(before: float, after: float, ending: str = "") -> str:
    """Such as `fall from 176 to 8`; `ending` is "s" for a singular subject."""
    if before == after:
        return f"stay{ending} at {before:g}"
    return f"{'rise' if after > before else 'fall'}{ending} from {before:g} to {after:g}"

"""Chooses the continuous model's constants, from training photos and their masks alone.

python -m benchmarks.constants [regions] [examples] [images]

Each constant is tried lower and higher, and takes a step that raises the corpora's mean score by
more than noise would. Copy the result into `constants.py`, and repeat until nothing moves. As a
check, the steps are also chosen without each corpus in turn, and scored on that corpus.
"""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image
from scipy import sparse, special
from sklearn.linear_model import LogisticRegression

import lexiview
from benchmarks import corpora
from lexiview.evaluation.regions import Truth, score_regions
from lexiview.models import continuous
from lexiview.models.continuous.constants import CHOSEN, Constants
from lexiview.models.data import Examples, Images, Training
from lexiview.models.interface import Settings
from lexiview.models.scoring import WordMetrics, best_words
from lexiview.progress import silent
from lexiview.project import Project

CORPORA = ("voc", "suim", "msrc", "struck")
NOISE = 0.005
FEW = 40
"""A quarter of a corpus's score comes from fits to only so many photos."""
REGION_STEPS = {
    "context": 1.4, "affinity": 1.4, "specificity": 1.3, "neutral": 1.15, "salience": 1.4,
    "coverage": 1.5, "decay": 2, "final_decay": 2, "balance": 1.5, "rarity": 1.5, "gate": 2,
    "rivals": 1.5,
}  # fmt: skip
EXAMPLE_STEPS = {"example_weight": 2, "example_decay": 2, "example_sharpness": 1.5, "split": 1.2}


@dataclass(frozen=True, eq=False)
class Fold:
    """A corpus's training photos, less half of those with masks, which are scored."""

    training: Training
    known: sparse.csr_array
    """(regions of `training`, classes): true pixels, which only play a reviewer."""
    scored: Images
    truth: Truth

    def score(self, model: continuous.ContinuousModel, words: tuple[str, ...]) -> float:
        iou = score_regions(model.label_regions(self.scored).words, model.words, self.truth).iou
        return float(np.mean([iou[name] for name in words if name in iou]))

    @property
    def classes(self) -> tuple[str, ...]:
        return *self.training.words, "background"

    def examples(self, images: np.ndarray, only: str | None = None) -> Examples:
        """The whole of these images' masks, or `only` one word's part of them."""
        pixels = self.known[self.training.images.regions_of(images)].toarray()
        shares = pixels / np.maximum(pixels.sum(axis=1, keepdims=True), 1)
        words = [only] if only else [w for w in self.truth.classes if w in self.training.words]
        named = shares[:, [self.truth.classes.index(word) for word in words]]
        nothing = np.maximum(shares.sum(axis=1) - named.sum(axis=1), 0) * (only is None)
        matrix = sparse.csr_array(np.column_stack([named, nothing]))
        return Examples(self.training.images.take(images), tuple(words), matrix)


def true_pixels(project: Project, image: int, source: Path, classes: int) -> np.ndarray:
    """(regions, classes). A project keeps these for its test photos only."""
    counts = np.zeros((np.diff(project.images.starts)[image], 256))
    path = source / "masks" / Path(project.names[image]).with_suffix(".png").name
    if path.exists():
        regions = project.regions(image)
        mask = Image.open(path).resize(regions.shape[::-1], Image.Resampling.NEAREST)
        np.add.at(counts, (regions, np.asarray(mask)), 1)
    return counts[:, :classes]


@cache
def folds(corpus: str) -> list[Fold]:
    project = lexiview.load(corpora.project(corpus))
    source, whole = corpora.data(corpus.replace("struck", "msrc")), project.dataset.training
    classes = tuple((source / "classes.txt").read_text().split())
    images = project.dataset.teaching_images
    pixels = sparse.csr_array(
        np.vstack([true_pixels(project, i, source, len(classes)) for i in images])
    )
    masked = np.random.default_rng(0).permutation(
        np.unique(whole.images.owners[pixels.nonzero()[0]])
    )
    result = []
    for scored in (masked[::2], masked[1::2]):
        rest = np.random.default_rng(0).permutation(
            np.setdiff1d(np.arange(len(whole.images)), scored)
        )
        held, overlap = whole.images.take(scored), pixels[whole.images.regions_of(scored)]
        truth = Truth(classes, overlap, np.zeros((len(held), len(classes))), held.owners)
        known = pixels[whole.images.regions_of(rest)]
        result.append(Fold(whole.take(rest), known, held, truth))
    return result


def fitted(training: Training, constants: Constants = CHOSEN) -> continuous.ContinuousModel:
    return continuous.fit(training, Settings("continuous"), silent, constants)


def from_keywords(fold: Fold, constants: Constants) -> float:
    sets = fold.training, fold.training.take(np.arange(FEW))
    return np.average([fold.score(fitted(s, constants), fold.classes) for s in sets], None, [3, 1])


@cache
def lessons(fold: Fold) -> list[tuple[continuous.ContinuousModel, Examples, tuple[str, ...]]]:
    """Models, what they are taught, and the classes that are then scored.

    The lessons are the queue's first 10, 25 and 50 photos; and, for each of three words that are
    struck from the keywords, its outline in three photos.
    """
    training, model = fold.training, fitted(fold.training)
    owners = training.images.owners
    masked = np.unique(owners[fold.known.nonzero()[0]])
    part = training.take(masked)
    labels = model.label_regions(part.images, part.keywords)
    queue = masked[continuous.review_order(part.images, labels, np.zeros(len(masked), bool))]
    result = [(model, fold.examples(queue[:count]), fold.classes) for count in (10, 25, 50)]
    new = training.words[1:6:2]
    rows = np.split(training.keyword_ids, training.keyword_starts[1:-1])
    kept = [[training.words[j] for j in row if training.words[j] not in new] for row in rows]
    without = fitted(Training.of(training.images, kept))
    for word in new:
        shown = np.unique(owners[fold.known[:, [fold.truth.classes.index(word)]].nonzero()[0]])
        result.append((without, fold.examples(shown[:3], word), (word,)))
    return result


def from_examples(fold: Fold, constants: Constants) -> float:
    scores = [
        fold.score(continuous.taught(model, examples, constants), classes)
        for model, examples, classes in lessons(fold)
    ]
    return np.average(scores, None, [3, 3, 3, 1, 1, 1])


def choose(measure: Callable[[Fold, Constants], float], steps: dict[str, float]) -> None:
    @cache
    def score(corpus: str, constants: Constants) -> float:
        return float(np.mean([measure(fold, constants) for fold in folds(corpus)]))

    def trials(name: str) -> list[Constants]:
        values = (getattr(CHOSEN, name) * steps[name] ** power for power in (-1, 1))
        return [replace(CHOSEN, **{name: float(f"{value:.2g}")}) for value in values]

    def moves(among: list[str]) -> dict[str, float]:
        def gain(constants: Constants) -> float:
            return np.mean([score(corpus, constants) - score(corpus, CHOSEN) for corpus in among])

        best = {name: max(trials(name), key=gain) for name in steps}
        return {name: getattr(trial, name) for name, trial in best.items() if gain(trial) > NOISE}

    print("as they are:", *(f"{corpus} {score(corpus, CHOSEN):.3f}" for corpus in CORPORA))
    for name in steps:
        for trial in trials(name):
            gains = (f"{score(corpus, trial) - score(corpus, CHOSEN):+.3f}" for corpus in CORPORA)
            print(f"{name} {getattr(trial, name)}:", *gains, flush=True)
    print("on all corpora, change:", moves(list(CORPORA)) or "nothing")
    for corpus in CORPORA:
        changes = moves([other for other in CORPORA if other != corpus])
        result = score(corpus, replace(CHOSEN, **changes))
        print(f"without {corpus}, change: {changes or 'nothing'}; it then scores {result:.3f}")


def regions() -> None:
    choose(from_keywords, REGION_STEPS)


def examples() -> None:
    choose(from_examples, EXAMPLE_STEPS)


def images() -> None:
    """The constants of a word's chance in an image, by cross-validation on Corel5k."""
    whole = lexiview.load(corpora.project("corel5k-photos")).dataset.training
    for factor in (0.7, 1, 1.4):
        print("image_sharpness", sharpness := round(CHOSEN.image_sharpness * factor, 1))
        annotating(whole, replace(CHOSEN, image_sharpness=sharpness))


def annotating(whole: Training, constants: Constants) -> None:
    ninth = np.random.default_rng(0).permutation(len(whole.images)) % 9
    parts = []
    for held in range(9):
        model, part = (
            fitted(whole.take(np.flatnonzero(ninth != held)), constants),
            whole.take(np.flatnonzero(ninth == held)),
        )
        evidence = model.evidence(part.images)
        parts.append((evidence, part.keywords, np.maximum(model.frequency, 1)))
    regression = LogisticRegression(solver="newton-cholesky").fit(
        np.concatenate([evidence.reshape(-1, evidence.shape[2]) for evidence, *_ in parts]),
        np.concatenate([keywords.toarray().ravel() for _, keywords, _ in parts]),
    )
    print("weights", regression.coef_[0].round(2), "intercept", regression.intercept_.round(2))
    for rarity in (0.3, 0.4, 0.5, 0.6):
        scores = []
        for evidence, keywords, frequency in parts:
            chance = special.expit(evidence @ regression.coef_[0] + regression.intercept_)
            best = best_words(chance * frequency**-rarity)[0]
            scores.append(WordMetrics.of(best, keywords).summary().f1)
        print(f"rarity {rarity}: f1 {np.mean(scores):.4f}")


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ("regions", "examples", "images"):
        {"regions": regions, "examples": examples, "images": images}[chosen]()

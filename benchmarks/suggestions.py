"""Precision, recall and speed of the suggestions, on training photos. See docs/suggestions.md."""

import csv
import io
import pickle
import sys
import time
import timeit
import tracemalloc
from collections import Counter
from functools import cache

import numpy as np
from PIL import Image, ImageEnhance, ImageOps
from scipy import sparse
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsRegressor

from benchmarks.corpora import data, folder
from lexiview.locations import SAMPLE_FOLDER
from lexiview.models.data import Features, Images
from lexiview.photos.loader import load_photo
from lexiview.progress import silent
from lexiview.suggestions import tags
from lexiview.suggestions.groups import look_alikes, varied_photos
from lexiview.suggestions.looks import looks_of
from lexiview.suggestions.photos import blank_photos, duplicate_photos, miniature
from lexiview.suggestions.words import invisible_words, words_to_merge
from lexiview.vision import analyse
from lexiview.vision.recipe import Recipe

RECIPES = {"dinov2": Recipe(), "classic": Recipe("classic", "grid")}
ANALYSED = ("sample", "msrc", "voc")
ALL = (*ANALYSED, "suim", "corel5k-photos")
TRIALS = {
    False: [("photos", 6), ("photos", 20), ("photos", 100), ("groups", 1), ("groups", 8)],
    True: [("struck", 6), ("struck", 40), ("struck", None)],
}
"""Ways to hide keywords, by whether tags are then suggested for tagged photos."""


@cache
def corpus(name):
    """The paths and keywords of the training photos."""
    source = SAMPLE_FOLDER if name == "sample" else data(name)
    with (source / "keywords.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["split"] == "train"]
    return [source / row["image"] for row in rows], [row["keywords"].split("; ") for row in rows]


def as_images(counts, areas, read):
    blobs = sparse.csr_array((len(areas), 0))
    return Images(np.r_[0, np.cumsum(counts)], blobs, areas, np.arange(len(counts)), read)


@cache
def looks(name, features):
    path, recipe = folder() / f"suggestions-{name}-{features}.pickle", RECIPES[features]
    if not path.exists():
        analyse.prepare(recipe, None, silent)
        parts = []
        for photo in corpus(name)[0]:
            found = analyse.describe(load_photo(photo, analyse.long_side(recipe)).pixels, recipe)
            areas = np.bincount(found.regions.ravel()) / found.regions.size
            parts.append((found.features, areas, found.summary))
        path.write_bytes(pickle.dumps(parts))
    regions, areas, summaries = zip(*pickle.loads(path.read_bytes()), strict=True)

    def read(ids):
        return Features(np.vstack([regions[i] for i in ids]), np.stack(summaries)[ids])

    return looks_of(as_images([*map(len, areas)], np.concatenate(areas), read))


def commonest(group, keywords):
    return Counter(word for image in group for word in keywords[image]).most_common(1)[0]


def hide(name, features, how, amount, random):
    """A user's tags: on some photos, in full or with a fifth struck, or one on each group."""
    truth = corpus(name)[1]
    if how != "groups":
        struck = 0.2 if how == "struck" else 0
        kept = {
            image: [word for word in truth[image] if random.random() >= struck]
            for image in random.permutation(len(truth))[:amount]
        }
    else:
        groups, kept = look_alikes(looks(name, features))[:20], {}
        for number in random.permutation(len(groups))[:amount]:
            word, _ = commonest(groups[number], truth)
            kept |= {image: [word] for image in groups[number] if word in truth[image]}
    return [kept.get(image, []) for image in range(len(truth))]


@cache
def trial(name, features, how, amount):
    """Over 20 draws: the candidates' evidence, which are right, and how many tags are hidden."""
    truth, tagged, evidence, right, hidden = corpus(name)[1], how == "struck", [], [], 0
    for seed in range(20):
        given = hide(name, features, how, amount, np.random.default_rng(seed))
        for images, words, _, found in tags.candidates(looks(name, features), given, tagged):
            evidence.append(found)
            right += [word in truth[image] for image, word in zip(images, words, strict=True)]
        used, pairs = set().union(*given), zip(truth, given, strict=True)
        hidden += sum(len(used & {*row} - {*some}) for row, some in pairs if bool(some) == tagged)
    return np.concatenate(evidence), np.array(right), hidden


def fit(names, features, tagged):
    """Weights of the evidence. Every trial counts the same."""
    trials = [trial(name, features, *way) for name in names for way in TRIALS[tagged]]
    evidence, right, _ = zip(*trials, strict=True)
    weights = np.concatenate([np.full(len(some), 3000 / len(some)) for some in right])
    model = LogisticRegression(fit_intercept=False, max_iter=1000)
    return model.fit(np.concatenate(evidence), np.concatenate(right), weights).coef_[0]


def measure_tags():
    print("Precision / recall from 0.5 and 0.9: as shipped, then fitted on the other two corpora")
    for features, tagged in ((f, tagged) for f in RECIPES for tagged in TRIALS):
        print(features, "refitted:", fit(ANALYSED, features, tagged).round(2).tolist())
        for name in ANALYSED:
            apart = fit([other for other in ANALYSED if other != name], features, tagged)
            for way in TRIALS[tagged]:
                evidence, right, hidden = trial(name, features, *way)
                cells = []
                for weights in tags.WEIGHTS[features == "dinov2", tagged], apart:
                    for least in 0.5, tags.SURE:
                        hits = right[evidence @ weights >= np.log(least / (1 - least))]
                        precision = f"{hits.mean():.2f}" if len(hits) else "   -"
                        cells.append(f"{precision} / {hits.sum() / hidden:.2f}")
                print(f"  {name:7}{way[1] or 'all':>4} {way[0]}", *cells, sep=" | ")


def measure_groups():
    random = np.random.default_rng(0)
    for features, name in ((f, name) for f in RECIPES for name in ANALYSED):
        truth, groups = corpus(name)[1], look_alikes(looks(name, features))
        grouped, right = sum(map(len, groups)), sum(commonest(g, truth)[1] for g in groups)
        draws = [random.permutation(len(truth))[:20] for _ in range(200)]
        picks = varied_photos(looks(name, features), 20), *draws
        words = [len({word for image in pick for word in truth[image]}) for pick in picks]
        print(f"{features} {name}: {grouped / len(truth):.2f} of {len(truth)} photos grouped")
        print(f"  {len(groups)} groups, purity {right / grouped:.2f}")
        print(f"  {words[0]} words in 20 varied photos, {np.mean(words[1:]):.1f} at random")


def recompressed(image):
    image.reduce(2).save(file := io.BytesIO(), "JPEG", quality=30)
    return Image.open(file)


def cropped(share):
    return lambda image: image.crop((share * image.width, share * image.height, *image.size))


EDITS = {
    "halved, JPEG 30": recompressed,
    "brighter": lambda image: ImageEnhance.Brightness(image).enhance(1.3),
    "grey": lambda image: image.convert("L").convert("RGB"),
    "mirrored": ImageOps.mirror,
    "turned": lambda image: image.rotate(90, expand=True),
    **{f"cropped {share:.0%}": cropped(share) for share in (0.03, 0.05, 0.1)},
}


def measure_photos():
    paths = [path for name in ALL for path in corpus(name)[0]]
    real = np.stack([miniature(load_photo(path, 128).pixels) for path in paths])
    print(len(real), "photos,", len(blank_photos(real)), "blank. Duplicates, to be looked at:")
    for image, original, likeness in duplicate_photos(real):
        print(f"  {likeness:.2f}", paths[image], paths[original])
    chosen = np.random.default_rng(0).permutation(len(real))[:300].tolist()
    originals = [Image.fromarray(load_photo(paths[image], 256).pixels) for image in chosen]
    for name, edit in EDITS.items():
        copies = [miniature(np.asarray(edit(image))) for image in originals]
        first = {found.image: found.original for found in duplicate_photos(np.r_[real, copies])}
        hits = [first.get(len(real) + n) == first.get(i, i) for n, i in enumerate(chosen)]
        print(f"{name}: recall {np.mean(hits):.2f}")


def measure_words():
    for name in ALL:
        counts = Counter(word for row in corpus(name)[1] for word in row)
        merges = [f"{merge.word} > {merge.into}" for merge in words_to_merge(counts)]
        print(name, len(counts), "words:", merges, invisible_words(counts))


def measure_speed(count):
    """On generated photos of 200 kinds, with DINOv2's widths, and read from memory."""
    random = np.random.default_rng(0)
    kinds = random.integers(200, size=count)
    summaries = random.standard_normal((200, 1068), np.float32)[kinds]
    summaries += random.standard_normal(summaries.shape, np.float32)
    images = as_images([1] * count, np.ones(count), lambda i: Features(kinds[i], summaries[i]))
    seen, every = looks_of(images), [[f"a{kind}", f"b{kind % 7}"] for kind in kinds]
    few = every[:500] + [[]] * (count - 500)
    miniatures = random.integers(256, size=(count, 16, 16, 3), dtype=np.uint8)
    peer = KNeighborsRegressor(24, weights="distance", metric="cosine")
    jobs = {
        "looks_of": lambda: looks_of(images),
        "varied_photos": lambda: varied_photos(seen, 50),
        "look_alikes": lambda: look_alikes(seen),
        "spread_tags": lambda: tags.spread_tags(seen, few),
        "missing_tags": lambda: tags.missing_tags(seen, every),
        "blank_photos": lambda: blank_photos(miniatures),
        "duplicate_photos": lambda: duplicate_photos(miniatures),
    }
    if count <= 5000:
        jobs["scikit-learn's 24 neighbours"] = lambda: peer.fit(seen.vectors, kinds).kneighbors()
    for name, job in jobs.items():
        seconds = np.median(timeit.repeat(job, timer=time.process_time, repeat=3, number=1))
        tracemalloc.start()
        job()
        print(f"{count} {name}: {seconds:.2f} s, {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")
        tracemalloc.stop()


PARTS = {
    "groups": measure_groups,
    "tags": measure_tags,
    "words": measure_words,
    "photos": measure_photos,
    "speed": lambda: [measure_speed(count) for count in (5000, 100_000)],
}

if __name__ == "__main__":
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()

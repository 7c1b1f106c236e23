"""Virga and Duygulu's study on the Corel5k photos: every model and feature, at 5 iterations.

python -m benchmarks.second_paper
"""

import lexiview
from benchmarks import corpora
from lexiview.models.interface import Settings
from lexiview.pipeline.results import Results
from lexiview.pipeline.runs import parse_runs
from lexiview.project import Project
from lexiview.render import sheets
from lexiview.render.charts import Sheet
from lexiview.render.text import as_markdown

ITERATIONS = 5
THREE = "colour", "texture", "edge"
RECIPES = {
    "24 blocks, colour and texture": {},
    "24 blocks, colour": {"descriptors": ("colour",)},
    "24 blocks, texture": {"descriptors": ("texture",)},
    "24 blocks, edge": {"descriptors": ("edge",)},
    "24 blocks, all three": {"descriptors": THREE},
    "24 blocks, a codebook for each": {"descriptors": THREE, "separate_codebooks": True},
    "24 blocks, all three and faces": {"descriptors": (*THREE, "faces")},
    "24 blocks, the more informative half of the blobs": {"informative": 0.5},
    "35 blocks, all three": {"descriptors": THREE, "regions": "grid35"},
    "Harris patches, all three": {"descriptors": THREE, "regions": "harris"},
}


def project(title: str) -> Project:
    recipe = {"features": "classic", "regions": "grid"} | RECIPES[title]
    return lexiview.load(
        corpora.built(f"corel5k {title}", corpora.data("corel5k-photos"), **recipe)
    )


def scores(project: Project, iterations: int) -> list[float]:
    figures = lexiview.evaluate(project, "tm", iterations=iterations)["tm"]
    return [figures["map"], figures["n_plus"]]


if __name__ == "__main__":
    usual = project(next(iter(RECIPES)))
    runs = parse_runs(usual.dataset, ["all"], Settings(iterations=ITERATIONS))
    print(as_markdown(sheets.results(Results.of(usual.dataset, runs))))
    rows = [[count, *scores(usual, count)] for count in (1, 2, 5, 10, 20, 100)]
    print(as_markdown(Sheet("Model 1 by iteration", ["Iterations", "mAP", "N+"], rows)))
    rows = [[title, *scores(project(title), ITERATIONS)] for title in RECIPES]
    print(as_markdown(Sheet("Model 1 by features", ["Features", "mAP", "N+"], rows)))

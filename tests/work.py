"""Correcting a project, and reading the result, as a Python program would."""

from dataclasses import replace

import numpy as np

from lexiview.vision.resize import resize_regions


def area_of(project, image, *regions):
    size = project.dataset.listing.size(image)
    return np.isin(resize_regions(project.regions(image), size), regions)


def correct(project, image, region, word):
    project.paint(image, area_of(project, image, region), word)


def named(project, image, **options):
    """(height, width): each pixel's word, or ""."""
    words = project.labels(image, **{"model": "tm"} | options).words
    return np.array(project.class_names)[np.maximum(words, 0)]


def halves(project, image, **options):
    """The words at the left and the right of a photo."""
    return named(project, image, **options)[0, [0, -1]].tolist()


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


def watched(labels, monkeypatch):
    """The labels afresh, and a set that gains the id of each image put to their model."""
    asked, kind = set(), type(labels.prediction.model)
    for name in ("image_scores", "label_regions"):

        def method(model, images, *rest, real=getattr(kind, name)):  # noqa: B008
            asked.update(images.ids.tolist())
            return real(model, images, *rest)

        monkeypatch.setattr(kind, name, method)
    return replace(labels, prediction=replace(labels.prediction)), asked

"""Correcting a project, and reading the result, as a Python program would."""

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

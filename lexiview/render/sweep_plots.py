"""The data of the plots over α."""

from collections.abc import Sequence

import numpy as np

from lexiview.document.vocabulary import Vocabulary
from lexiview.evaluation.holdout import Scores
from lexiview.naming import amount
from lexiview.pipeline.results import Sweep
from lexiview.render.charts import Panels, Plot, Series
from lexiview.render.colours import GREY, HELPED, HURT, series_colours, word_colours
from lexiview.render.plots import LINES, METRICS, TITLES

_RARE = "#c45ab3"
_CHANGED_WORDS = 24


def alpha_sweep(sweep: Sweep, metric: str, alpha: float | None) -> Plot:
    """RTM's `precision`, `recall` or `n_plus`, with common and rare words apart."""
    series = [
        Series(
            f"{summaries[0].words} {name}",
            np.array([getattr(each, metric) for each in summaries]),
            colour,
            style,
        )
        for (name, summaries), colour, style in zip(
            sweep.summaries.items(), (*series_colours(["rtm"]), GREY, _RARE), LINES, strict=True
        )
    ]
    note = "Means over every word of the test images; Table 1's are over those ever found."
    title = METRICS[metric]
    return Plot(title, "α", title, sweep.alphas, series, marker=alpha, note=note)


def figure_5(sweep: Sweep, alpha: float | None) -> Panels:
    metrics = "n_plus", "precision", "recall"
    return Panels("RTM over α", [alpha_sweep(sweep, metric, alpha) for metric in metrics])


def headline(sweep: Sweep, metrics: Sequence[str], alpha: float | None) -> Plot:
    """Up to three of `Scores.figures`."""
    series = [
        Series(TITLES[key], np.array([each.figures[key] for each in sweep.scores]), colour, style)
        for key, colour, style in zip(
            metrics, (*series_colours(["rtm"]), GREY, _RARE), LINES, strict=False
        )
    ]
    title = "Regions" if len(metrics) > 1 else TITLES[metrics[0]]
    return Plot(title, "α", title, sweep.alphas, series, marker=alpha)


def alpha_effect(sweep: Sweep, metric: str, scores: Scores, alpha: float) -> Plot:
    """The words whose `metric` differs most between TM and RTM's `scores` at `alpha`."""
    words, (before, after) = sweep.by_word(metric, [sweep.scores[0], scores])
    change = after - before
    shown = np.argsort(-np.abs(change), kind="stable")[:_CHANGED_WORDS]
    shown = shown[np.argsort(-change[shown], kind="stable")]
    helped, hurt = (int((sign * change > 0.005).sum()) for sign in (1, -1))
    title = f"α {alpha:g} helps {amount(helped, 'word')} and hurts {hurt}"
    series = Series(
        label := f"Change in {TITLES[metric]} from TM", change[shown], HELPED, below=HURT
    )
    return Plot(title, "", label, np.arange(len(shown)), [series], [words[n] for n in shown])


def words_over_alpha(
    sweep: Sweep, vocabulary: Vocabulary, metric: str, word: str | None, alpha: float | None
) -> Plot:
    """The chosen word's `metric`, with that of the words that α helps and hurts most."""
    words, values = sweep.by_word(metric)
    order = np.argsort((values - values[0]).sum(axis=0), kind="stable").tolist()
    chosen = [words.index(word)] if word in words else []
    shown = list(dict.fromkeys([*chosen, *order[-1:], *order[:2]]))[:3]
    colours = word_colours(vocabulary, [words[place] for place in shown])
    series = [Series(words[p], values[:, p], colours[n], LINES[n]) for n, p in enumerate(shown)]
    return Plot(TITLES[metric], "α", TITLES[metric], sweep.alphas, series, marker=alpha)

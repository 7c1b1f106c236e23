"""Runs repeated over codebooks: their means, their spreads, and paired tests."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lexiview.arrays import Floats
from lexiview.errors import LexiViewError
from lexiview.evaluation.comparison import paired_t_test
from lexiview.pipeline.dataset import Dataset
from lexiview.pipeline.runs import Run
from lexiview.progress import Progress, silent

MOST_SEEDS = 100


@dataclass(frozen=True, eq=False)
class Repeats:
    dataset: Dataset
    runs: Mapping[str, Run]
    values: Mapping[str, Mapping[str, Floats]]
    """For each run and metric, the figure under each seed from 0."""
    baseline: str

    @classmethod
    def of(
        cls,
        dataset: Dataset,
        runs: Mapping[str, Run],
        seeds: int,
        baseline: str | None = None,
        progress: Progress = silent,
    ) -> "Repeats":
        if seeds not in range(2, MOST_SEEDS + 1):
            raise LexiViewError(
                f"Seeds must be a whole number from 2 to {MOST_SEEDS}, not {seeds}."
            )
        values, baseline = {}, baseline_among(runs, baseline)
        for name, run in runs.items():
            found = [
                replace(run, seed=seed).evaluate(dataset, progress).figures()
                for seed in range(int(seeds))
            ]
            values[name] = {key: np.array([each[key] for each in found]) for key in found[0]}
        return cls(dataset, runs, values, baseline)

    def figures(self) -> dict[str, dict[str, Any]]:
        """What `evaluate --seeds N --json` prints."""
        first = self.values[self.baseline]
        return {
            name: {key: float(values.mean()) for key, values in own.items()}
            | {
                "spreads": {key: float(values.std(ddof=1)) for key, values in own.items()},
                "by_seed": {key: values.tolist() for key, values in own.items()},
                "p_values": {
                    key: paired_t_test(own[key], first[key])
                    for key in ("f1", "map", "miou")
                    if key in own and key in first and name != self.baseline
                },
            }
            for name, own in self.values.items()
        }


def baseline_among(runs: Mapping[str, Run], baseline: str | None) -> str:
    if baseline is not None and baseline not in runs:
        raise LexiViewError(f"The baseline '{baseline}' is not among {', '.join(runs)}.")
    return baseline or next(iter(runs))

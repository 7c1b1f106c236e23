import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from lexiview.models.em import Cooccurrences, estimate
from lexiview.teaching.corpora import Corpora
from lexiview.teaching.lesson import step_named
from lexiview.teaching.marks import Text
from lexiview.teaching.state import State
from lexiview.teaching.worked import BLOBS, KEYWORDS, keyword_array, work_out
from lexiview.teaching.worksheet import PHASES

keywords = st.frozensets(st.tuples(st.integers(0, 3), st.integers(0, 2)), min_size=1)


@given(keywords, st.integers(0, 8), st.integers(1, 10))
def test_it_agrees_with_the_kernel(chosen, alpha, iteration):
    data = Cooccurrences.of(sparse.csr_array(keyword_array(chosen)), sparse.csr_array(BLOBS))
    table = work_out(chosen, alpha, iteration).after
    assert table == pytest.approx(estimate(data, alpha, iteration), abs=1e-5)


def test_the_first_iteration_is_the_one_worked_on_paper():
    step = work_out(KEYWORDS, 0, 1)
    assert step.counts * 6 == pytest.approx(np.array([[8, 5, 5], [5, 11, 2], [3, 0, 3]]))
    assert step.after[:, 2] == pytest.approx([0.5, 0.2, 0.3])


@pytest.mark.parametrize("phase", PHASES)
def test_every_formula_under_the_pointer_adds_up(phase):
    state, checked = State(phase=phase, prior=2, iteration=2), 0
    for spot in step_named("prior").slide(state, Corpora()).chart.spots:
        (formula,) = (mark.text for mark in spot.marks() if isinstance(mark, Text))
        if found := re.search(r"= ([\d.+×÷() ]+) = ([\d.]+)$", formula):
            value = eval(found[1].replace("×", "*").replace("÷", "/"))
            assert value == pytest.approx(float(found[2]), abs=0.03), formula
            checked += 1
    assert checked >= len(KEYWORDS)


def test_without_any_keyword_it_says_so():
    state = State(phase="normalise", keywords=frozenset())
    assert "meets no keyword" in step_named("em").slide(state, Corpora()).sentence

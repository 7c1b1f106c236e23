"""Names for the array types that appear in signatures. Docstrings give the shapes."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]
Pixels: TypeAlias = NDArray[np.uint8]
Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = Any
"""A `scipy.sparse.csr_array`; SciPy ships no types."""

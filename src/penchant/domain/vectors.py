"""Embeddings, as the arithmetic sees them."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float32]
Vectors = Mapping[str, Vector]
"""Unit-length embeddings by text."""

"""Stands in for the two spaces of Gymnasium that parallel_env() needs, where that is missing."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


class Box:
    """All arrays of one shape whose items are integers from low to high."""

    def __init__(self, low: int, high: int, shape: tuple[int, ...], dtype: type) -> None:
        self.shape = shape
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self.low: NDArray[Any] = np.full(shape, low, dtype)
        self.high: NDArray[Any] = np.full(shape, high, dtype)
        self.seed()

    def seed(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)

    def sample(self, mask: None = None) -> NDArray[Any]:
        return self._random.integers(self.low, self.high, endpoint=True).astype(self.dtype)

    def contains(self, value: Any) -> bool:
        array = np.asarray(value)
        if array.shape != self.shape or array.dtype.kind not in "iu":
            return False
        return bool(np.all((self.low <= array) & (array <= self.high)))

    __contains__ = contains


class Discrete:
    """The integers from 0 to n - 1."""

    shape = ()
    dtype = np.dtype(np.int64)

    def __init__(self, n: int) -> None:
        self.n = n
        self.seed()

    def seed(self, seed: int | None = None) -> None:
        self._random = np.random.default_rng(seed)

    def sample(self, mask: NDArray[Any] | None = None) -> int:
        return int(self._random.choice(self.n if mask is None else np.flatnonzero(mask)))

    def contains(self, value: Any) -> bool:
        return isinstance(value, (int, np.integer)) and 0 <= int(value) < self.n

    __contains__ = contains

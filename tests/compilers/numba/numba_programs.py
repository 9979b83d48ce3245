"""Functions for Numba. Run with NUMBA_DEBUG_PRINT_AFTER=all, this prints the stored log."""

import numpy as np
from numba import njit, prange

TABLE = np.arange(8.0).reshape(2, 2, 2)


def scaled_sum(x, n):
    debug = False
    total = 0.0
    for i in range(n):
        if debug:
            total = -1.0
        total += x[i] * 0.5
    return total


@njit(inline="always")
def affine(x, a, b):
    return x * a + b


@njit
def halve(x):
    return x / 2


def layer(x):
    if x[0] < 0:
        raise ValueError("negative\n\n['x']")
    x[1] = halve(affine(x[0], 2.0, 1.0)) + TABLE[0, 1, 0]
    print("in layer")
    return x * 2 + 1


def parallel_sum(x):
    total = 0.0
    for i in prange(x.shape[0]):
        total += x[i]
    return total


if __name__ == "__main__":
    compiled = njit(layer)
    compiled(np.ones(2))
    compiled(np.ones(2, np.float32))
    njit(parallel_sum, parallel=True)(np.ones(2))

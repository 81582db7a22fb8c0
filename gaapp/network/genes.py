"""The classic gene: 32 bits, whose signed upper half over its signed lower half is a weight."""

import numpy as np

BITS = 32


def random_genes(size: tuple[int, ...], rng: np.random.Generator) -> np.ndarray:
    upper, lower = rng.integers(1, 1 << 16, (2, *size), np.uint32)
    return upper << 16 | lower


def weights_of(genes: np.ndarray, precision: type = np.float32) -> np.ndarray:
    halves: np.ndarray = genes.astype("<u4", copy=False).view("<i2").astype(precision)
    return halves[..., 1::2] / halves[..., ::2]


def has_zero_half(genes: np.ndarray) -> np.ndarray:
    return (genes >> 16 == 0) | (genes & 0xFFFF == 0)

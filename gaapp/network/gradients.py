"""Backpropagation, for many networks at once."""

import numpy as np

from gaapp.network.forward import Activation, Shape, activate, signals


class Backpropagation:
    """Bound to an array of genes, (..., genes), which the caller changes in place from step to step."""

    def __init__(self, shape: Shape, genes: np.ndarray) -> None:
        self.shape = shape
        self._gradient = np.empty_like(genes)
        self._weights = shape.matrices(genes)
        self._slopes = shape.matrices(self._gradient)

    def gradient(self, inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Of the cross-entropy summed over the rows. The next call overwrites it.

        `inputs` are (..., rows, 1 + inputs), as from `with_bias_input`, and `targets` are (..., outputs, rows).
        """
        *hidden, blame = signals(self.shape, self._weights, inputs)
        activate(self.shape.output, blame)
        blame -= targets
        for received, weights, slopes in zip(hidden[::-1], self._weights[:0:-1], self._slopes[:0:-1], strict=True):
            np.matmul(blame, received.mT, out=slopes[..., 1:])
            blame.sum(axis=-1, out=slopes[..., 0])
            backwards = weights[..., 1:].mT
            blame = backwards * blame if blame.shape[-2] == 1 else backwards @ blame  # BLAS is slow at outer products
            blame *= _derivative(self.shape.hidden, received)
        np.matmul(blame, inputs, out=self._slopes[0])
        return self._gradient


def _derivative(function: Activation, sent: np.ndarray) -> np.ndarray:
    """From what the neurons sent on."""
    if function is Activation.RELU:
        return sent > 0
    return 1 - sent * sent if function is Activation.TANH else sent * (1 - sent)

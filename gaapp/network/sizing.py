"""How large a network is, before it exists."""

from gaapp.network.forward import Activation, Shape
from gaapp.settings.network import NetworkSettings


def first_shape(settings: NetworkSettings, inputs: int, classes: int) -> Shape:
    """The shape of the first generation's organisms."""
    outputs = 1 if classes == 2 else classes
    hidden = _automatic_hidden(settings, inputs, outputs) if settings.hidden is None else settings.hidden
    layers = (inputs, *hidden, outputs)
    if settings.method == "classic":
        return Shape(layers)
    return Shape(layers, Activation(settings.activation), Activation.SIGMOID if outputs == 1 else Activation.SOFTMAX)


def _automatic_hidden(settings: NetworkSettings, inputs: int, outputs: int) -> tuple[int, ...]:
    if settings.method == "hybrid":
        return (64,)
    return (min(max((inputs + outputs) // 2, 4), 16),)

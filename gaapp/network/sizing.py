"""How large a network is, before it exists."""

from gaapp.network.forward import Activation, Shape
from gaapp.settings.network import NetworkSettings

COMMITTEE = 6  # how many networks are merged into one of hybrid's, unless the user has set its layers

_NARROWEST_MEMBER, _WIDEST_MEMBER = 48, 128
_GENES_IN_MEMBER = 250_000  # at most, so that very wide tables stay within the limits


def first_shape(settings: NetworkSettings, inputs: int, classes: int) -> Shape:
    """The shape of the first generation's organisms."""
    outputs = 1 if classes == 2 else classes
    hidden = (_automatic_width(settings, inputs, outputs),) if settings.hidden is None else settings.hidden
    layers = (inputs, *hidden, outputs)
    if settings.method == "classic":
        return Shape(layers)
    sigmoid_outputs = outputs == 1 or settings.method == "backprop"  # whose targets do not add up to 1
    return Shape(layers, Activation(settings.activation), Activation.SIGMOID if sigmoid_outputs else Activation.SOFTMAX)


def _automatic_width(settings: NetworkSettings, inputs: int, outputs: int) -> int:
    if settings.method == "hybrid":
        affordable = max(_GENES_IN_MEMBER // (inputs + outputs), 4)
        return COMMITTEE * min(max(4 * outputs, _NARROWEST_MEMBER), _WIDEST_MEMBER, affordable)
    if settings.method == "classic":
        return min(max((inputs + outputs) // 2, 4), 16)
    return min(max(2 * outputs, 8), 32)

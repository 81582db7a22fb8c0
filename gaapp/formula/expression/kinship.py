"""Which parts of a formula it shares with a relative, and how the two differ."""

from collections.abc import Hashable

from gaapp.formula.expression.operators import CONSTANT
from gaapp.formula.expression.trees import Node

Place = tuple[int, ...]  # the way from the root, by the operand taken at each node


def places(tree: Node, place: Place = ()) -> dict[Place, Node]:
    """Every node, each before its operands."""
    found = {place: tree}
    for index, operand in enumerate(tree.operands):
        found |= places(operand, (*place, index))
    return found


def shared_nodes(tree: Node, other: Node, among: set[Place] | None = None) -> dict[Place, Place]:
    """The places of the nodes that are in `other` too, with their places there. Only those `among` some, if given.

    The largest common branches pair off first, and then operators that stand in the same place or over a pair.
    """
    own = {place: node for place, node in places(tree).items() if among is None or place in among}
    theirs, paired = places(other), dict[Place, Place]()
    shapes = {place: _shape(node) for place, node in theirs.items()}
    for place, node in sorted(own.items(), key=lambda each: -len(each[1].postfix())):
        below, shape, taken = places(node), _shape(node), set(paired.values())
        is_free = all(place + way in own and place + way not in paired for way in below)
        twins = [
            twin
            for twin in theirs
            if is_free and shapes[twin] == shape and not any(twin + way in taken for way in below)
        ]
        if twins:
            paired |= {place + way: (place if place in twins else twins[0]) + way for way in below}
    for place, node in reversed(own.items()):
        over = [under[:-1] for index in range(len(node.operands)) if (under := paired.get((*place, index)))]
        for twin in [*over, place] if node.operands and place not in paired else ():
            if twin in theirs and theirs[twin].code == node.code and twin not in paired.values():
                paired[place] = twin
                break
    return paired


def difference(parent: Node, child: Node) -> tuple[Node, Node]:
    """The smallest branch that holds every change: as it was, and as it is."""
    changed = [pair for pair in zip(parent.operands, child.operands, strict=False) if pair[0] != pair[1]]
    return difference(*changed[0]) if parent.code == child.code and len(changed) == 1 else (parent, child)


def _shape(node: Node) -> Hashable:
    """A constant that has been fitted again is still the same part."""
    is_fitted = node.code == CONSTANT and isinstance(node.value, float) and not node.value.is_integer()
    return node.code, None if is_fitted else node.value, tuple(map(_shape, node.operands))

from gaapp.formula.expression.kinship import difference, places, shared_nodes
from gaapp.formula.expression.operators import ADD, INPUT, MULTIPLY, SUBTRACT
from gaapp.formula.expression.trees import Node, constant, operation

X = Node(INPUT)
SQUARE = operation(MULTIPLY, X, X)


def test_only_the_changed_branch_is_new():
    parent, child = operation(ADD, SQUARE, constant(3)), operation(ADD, SQUARE, operation(SUBTRACT, X, constant(7)))
    assert places(child).keys() - shared_nodes(child, parent).keys() == {(1,), (1, 0), (1, 1)}
    assert difference(parent, child) == (constant(3), child.operands[1])


def test_a_branch_is_found_where_it_has_moved_and_only_once():
    child = operation(ADD, SQUARE, SQUARE)
    assert shared_nodes(child, SQUARE) == {(0,): (), (0, 0): (0,), (0, 1): (1,)}
    assert shared_nodes(child, SQUARE, among={(1,), (1, 0), (1, 1)}).keys() == {(1,), (1, 0), (1, 1)}

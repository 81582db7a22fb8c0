import pytest

from gaapp.data.files import read_pasted
from gaapp.formula.tables import table_pairs


@pytest.mark.parametrize(
    ("text", "names", "output", "note"),
    [
        ("No,volts,amps\n1,2,4\n2,5,10\n3,7,14", ("volts",), "amps", "'No' numbers the rows"),
        ("Trial,volts,amps\n1,2,4\n2,5,10\n3,7,14", ("volts",), "amps", "'Trial' numbers the rows"),
        ("x,y,notes\n1,3,ok\n2,5,\n3,7,2", ("x",), "y", "'notes' is not numeric"),
        ("index,term\n1,1\n2,4\n3,9", ("index",), "term", ""),
        ("day,rate,total\n1,2,2\n2,5,10\n3,7,21", ("day", "rate"), "total", ""),
        ("y,x\n3,1\n5,2\n7,3", ("x",), "y", ""),
        ("x,y,z\n1,2,3\n2,5,7\n4,1,5", ("x", "y"), "z", ""),
    ],
)
def test_columns_are_chosen_as_a_person_would(text, names, output, note):
    pairs = table_pairs(read_pasted(text))
    assert (pairs.names, pairs.output_name, len(pairs.notes)) == (names, output, bool(note))
    assert note in "".join(pairs.notes)

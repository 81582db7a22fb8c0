"""However a file is damaged, it gives a dataset or a message."""

import random
from contextlib import suppress

import pytest

from gaapp import InputError

FILES = [
    "Trial\n\nid,a,b,class\n1,1.5,red,p\n2,2.5,blue,q\n3,,red,p\nTotal,4,,\n",
    '"a";"b";"y"\n1,5;"x y";1\n1.234,5;z;0\n',
    "1 2.5  a\n3 4  b\n5\t6 a\n",
    "@relation r\n@attribute 'a b' real\n@attribute c {u,'v w'}\n@data\n1,u\n{0 2,1 'v w'}\n",
    "+1 1:0.5 3:2\n-1 2:1\n",
    "ann 1\n1 2\n3\nbob 2\n4 5 6\n",
    "a.txt 1\nb.txt 2\n",
]
PIECES = [*",;\t \n\r\"'#%{}:?-.09e\0é²", "", "", "\n\n", "inf", "9" * 30, "sep=;\n"]


def damaged(contents, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(contents) + 1)
        contents = contents[:start] + rng.choice(PIECES) + contents[start + rng.choice((0, 1, 1, 3, 200)) :]
    return contents


@pytest.mark.parametrize("contents", FILES)
def test_damage_never_raises_anything_else(load, write, contents):
    write("1 2", "a.txt")
    write("3 4", "b.txt")
    rng = random.Random(0)
    for _ in range(150):
        with suppress(InputError):
            load(damaged(contents, rng)).check_trainable()

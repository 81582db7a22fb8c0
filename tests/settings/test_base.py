from typing import Annotated, Literal

import pytest
from pydantic import Field

from gaapp.errors import InputError
from gaapp.settings.base import About
from gaapp.settings.search import SearchSettings


class Sample(SearchSettings):
    method: Annotated[Literal["new", "old"], About("Method", "Which.")] = "new"
    population: Annotated[int, Field(ge=2, le=99), About("Population", "How many.", defaults={"old": 50})] = 8
    hidden: Annotated[tuple[Annotated[int, Field(ge=1, le=9)], ...] | None, About("Hidden", "Sizes.", ("old",))] = None


def test_defaults_follow_the_method_and_chosen_values_stay():
    assert Sample.of().changed(method="old").population == 50
    assert Sample.of(population=20).changed(method="old").population == 20
    assert Sample.of(method="old", population=50, seed=3).differences() == {"method": "old", "seed": 3}


@pytest.mark.parametrize(
    ("values", "field", "message"),
    [
        ({"population": 1}, "population", "population: should be greater than or equal to 2, but is 1."),
        ({"hidden": [3, 10]}, "hidden", "hidden: should be less than or equal to 9, but is 10."),
        ({"populaton": 5}, "populaton", "populaton: there is no such setting. Did you mean population?"),
        ({"seconds": float("nan")}, "seconds", "seconds: should be a finite number, but is nan."),
    ],
)
def test_a_bad_value_names_its_field(values, field, message):
    with pytest.raises(InputError) as error:
        Sample.of(**values)
    assert (error.value.field, str(error.value)) == (field, message)


def test_a_setting_describes_itself():
    hidden, method = Sample.described()["hidden"], Sample.described()["method"]
    assert (hidden.kind, hidden.many, hidden.optional, hidden.lowest, hidden.highest) == (int, True, True, 1, 9)
    assert (hidden.used_by("old"), hidden.used_by("new")) == (True, False)
    assert (method.kind, method.choices) == (str, ("new", "old"))

import numpy as np
import pytest

import gaapp
from gaapp.data.cells import Cells
from gaapp.data.matching import match_rows
from gaapp.data.table import Table
from gaapp.data.times import clock_of, elapsed_times, holds_times, time_cells


def column(*texts):
    return Table.of_columns([Cells.of(texts)], ["when"], "log")


@pytest.mark.parametrize(
    ("texts", "unit", "expected"),
    [
        ("14:00:00|14:01:00|14:02:30", "minutes", [0, 1, 2.5]),
        ("14:00:10|14:00:00||14:00:20.5", "seconds", [10, 0, np.nan, 20.5]),
        ("23:50|23:55|00:00|00:10", "minutes", [0, 5, 10, 20]),
        ("12:00|09:00|08:00|06:00", "hours", [6, 3, 2, 0]),
        ("11:30 AM|12:30 PM|1:30 PM", "hours", [0, 1, 2]),
        ("0:58.5|0:59.5|1:01.0", "seconds", [0, 1, 2.5]),
        ("2024-02-28|2024-03-01|2024-03-02 12:00:00", "days", [0, 2, 3.5]),
        ("2024-03-31T00:00:00+01:00|2024-03-31T03:00:00+02:00|2024-03-31T02:00:00Z", "hours", [0, 2, 3]),
        ("01.02.2023|02.02.2023|01.03.2023", "days", [0, 1, 28]),
        ("12.25.2021|12.31.2021", "days", [0, 6]),
        ("1/2/23|13/2/23", "days", [0, 12]),
        ("2/1/2023|2/13/2023", "days", [0, 12]),
        ("11/1/2022|12/1/2022|1/1/2023", "days", [0, 30, 61]),
        ("31 Jan 2023|Feb 2, 2023|03-Feb-23", "days", [0, 2, 3]),
        ("2023-01|2023-02|March 2023", "days", [0, 31, 59]),
    ],
)
def test_times_count_from_the_earliest(texts, unit, expected):
    table = column(*texts.split("|"))
    assert holds_times(table.columns[0])
    clock = clock_of(table, 0)
    assert clock.unit == unit
    np.testing.assert_array_equal(elapsed_times(table, 0, clock), expected)
    again = table.with_column(0, time_cells(np.array(expected), clock))
    np.testing.assert_array_equal(elapsed_times(again, 0, clock), expected)


@pytest.mark.parametrize("texts", ["10-14|15-19", "may|march", "A1|B2", "1.2.3|1.2.4", "1:100|1:200", "3|4|10:00"])
def test_other_text_is_no_time(texts):
    assert not holds_times(Cells.of(texts.split("|")))


def test_dates_that_read_two_ways_are_refused():
    with pytest.raises(gaapp.InputError, match="day or the month first"):
        clock_of(column("01/02/2023", "02/02/2023", "03/02/2023"), 0)


@pytest.mark.parametrize("cell", ["noon", "2023-01-01", "7"])
def test_a_cell_of_another_kind_is_named(cell):
    with pytest.raises(gaapp.InputError, match=f"row 2: '{cell}' in column 'when' is not a time like 14:00"):
        elapsed_times(column("14:30", cell), 0, clock_of(column("14:00", "15:00"), 0))


def test_a_network_takes_dates_when_asked(write):
    rows = [f"2024-01-{day:02},{day % 3},{'late' if day > 15 else 'early'}" for day in range(1, 31)]
    path = write("\n".join(["date,size,class", *rows]))
    assert gaapp.load_dataset(path).ignored == {"date": "timestamp"}
    dataset = gaapp.load_dataset(path, numbers="date")
    assert dataset.values[:, 0].tolist() == list(range(30))
    network = gaapp.train_network(dataset, validation_share=0, seed=0)
    assert network.predict({"date": ["2024-01-03", "2024-01-28"], "size": [0, 1]}).tolist() == ["early", "late"]
    later = gaapp.load_dataset(write("\n".join(["date,size,class", *rows[10:]])), numbers="date")
    assert match_rows(later, dataset.schema).values[:, 0].tolist() == list(range(10, 30))

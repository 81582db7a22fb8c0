import numpy as np
import pytest

from gaapp.api.sheet import Sheet, read_sheet
from gaapp.data.building import build_measurements
from gaapp.data.files import read_pasted
from gaapp.data.measurements import measurement_roles, with_uncertainties_apart
from gaapp.settings.reading import ReadSettings

RISING = "1,10.1,{}\n2,19.8,{}\n3,30.3,{}\n5,49.9,{}"
SMALL = RISING.format(0.2, 0.1, 0.3, 0.2)
AGAIN = RISING.format(9.9, 20.2, 30.1, 50.4)


def measured(text, **reading):
    table = read_pasted(text)
    return build_measurements(table, measurement_roles(table, ReadSettings.of(**reading)))


@pytest.mark.parametrize(
    ("text", "inputs", "output", "left_out"),
    [
        ("No,volts,amps\n1,2,4\n2,5,10\n3,7,14", "volts", "amps", "No"),
        ("Trial,volts,amps\n1,2,4\n2,2,5\n1,7,14\n2,7,15", "volts", "amps", "Trial"),
        ("dose,rate,replicate\n2,4,1\n2,5,2\n7,14,1\n7,15,2", "dose", "rate", "replicate"),
        ("dose,rate,Trial #\n2,4,1\n2,5,2\n7,14,1\n7,15,2", "dose", "rate", "Trial #"),
        ("dose,rate,run\n2,4,1\n7,14,1\n2,5,2\n7,15,2", "dose", "rate", "run"),
        ("dose,reading,rate\n2,20,4\n7,20,14\n2,21,5\n7,21,15", "dose reading", "rate", ""),
        ("dose,rate,sample_id\n2,4,101\n5,10,107\n7,14,120", "dose", "rate", "sample_id"),
        ("dose,rate,group_id\n2,4,1\n5,10,1\n7,14,2", "dose group_id", "rate", ""),
        ("Serial no.,dose,rate\n88,2,4\n31,5,10\n52,7,14", "dose", "rate", "Serial no."),
        ("Vg,Vd,Id (mA)\n2,4,101\n5,10,107\n7,14,120", "Vg Vd", "Id (mA)", ""),
        ("mass,charge,atomic number\n4,1,2\n12,2,6\n16,1,8", "mass charge", "atomic number", ""),
        ("x,y,dx,dy\n1,10,0.1,-0.2\n2,20,-0.1,0.3\n4,5,0.2,0.1", "x y dx", "dy", ""),
        ("x,y,dx\n1,3,0.1\n2,5,0.2\n4,9,0.1", "x dx", "y", ""),
        ("x,dx,F\n1,0.1,3\n2,0.2,5\n4,0.1,9", "x dx", "F", ""),
        ("Q,P,dP\n1,200,0.5\n2,300,2\n4,250,8", "Q P", "dP", ""),
        ("E,sigma,n\n100,2.5,1.33\n200,3.1,1.41\n400,5,1.6", "E sigma", "n", ""),
        ("dose,Mean,N\n1,3.5,4\n2,5.5,6\n4,9.5,4", "dose", "Mean", "N"),
        ("time,number\n0.5,1\n1.7,2\n4.1,3", "time", "number", ""),
        ("x,y,notes\n1,3,ok\n2,5,\n3,7,2", "x", "y", "notes"),
        ("planet,a,T\nEarth,1,1\nMars,1.52,1.88\nJupiter,5.2,11.9", "a", "T", "planet"),
        ("x,y,metal\n1,2,tin\n2,4,tin\n1,3,lead\n2,6,lead", "x metal", "y", ""),
        ("index,term\n1,1\n2,4\n3,9", "index", "term", ""),
        ("day,rate,total\n1,2,2\n2,5,10\n3,7,21", "day rate", "total", ""),
        ("y,x\n3,1\n5,2\n7,3", "x", "y", ""),
        ("x,y,z\n1,2,3\n2,5,7\n4,1,5", "x y", "z", ""),
        ("heat,at\n80,14:00\n70,14:05\n65,14:10", "at", "heat", ""),
        ("x,xerr,y\n1,0.1,3\n2,0.1,5\n3,0.2,7", "x", "y", "xerr"),
        ("mu,sigma,x,p\n1,0.5,2,0.1\n4,0.2,3,0.4\n9,1,8,0.3", "mu sigma x", "p", ""),
        ("T,strain,sigma\n20,0.1,210\n30,0.2,400\n20,0.3,630", "T strain", "sigma", ""),
        ("h,error\n0.1,0.001\n0.2,0.004\n0.4,0.016", "h", "error", ""),
        ("m,v1,v2\n" + RISING.format(10.2, 20, 30.6, 50.4), "m v1", "v2", ""),
        ("t,x1,x2\n" + RISING.format(40, 3, 22, 8), "t x1", "x2", ""),
    ],
)
def test_columns_are_chosen_as_a_person_would(text, inputs, output, left_out):
    dataset = measured(text)
    assert (" ".join(dataset.schema.names), dataset.label, " ".join(dataset.ignored)) == (inputs, output, left_out)
    assert dataset.target.errors is None


@pytest.mark.parametrize("name", ["sd", "SEM", "Std Dev", "error", "verr", "v_sd", "u(v)", "Δv", "±", "sigma (m/s)"])
def test_an_uncertainty_is_neither_output_nor_input(name):
    dataset = measured(f"S,v,{name}\n{SMALL}")
    assert (dataset.schema.names, dataset.label) == (("S",), "v")
    assert dataset.target.errors.tolist() == [0.2, 0.1, 0.3, 0.2]
    assert measured(f"S,v,{name}\n{SMALL}", label=name).schema.names == ("S", "v")
    assert measured(f"S,v,{name}\n{SMALL}", label="v", numbers=name).schema.names == ("S", name)


def test_a_table_of_summaries_gives_its_mean():
    dataset = measured("dose,mean,SD,SEM,N\n1,10.1,0.4,0.2,4\n2,19.8,0.6,0.3,4\n3,30.3,0.3,0.1,9")
    assert (dataset.schema.names, dataset.label) == (("dose",), "mean")
    assert dataset.target.errors == pytest.approx([0.2, 0.3, 0.1])


@pytest.mark.parametrize(
    ("names", "row", "errors", "note"),
    [
        ("Mean,SD,N", "{},6,{}", [3, 2, 1], "SD / √N"),
        ("Mean,n,Std Dev", "{},{},6", [3, 2, 1], "Std Dev / √n"),
        ("Mean,SEM,N", "{},6,{}", [6, 6, 6], ""),
        ("Mean,±,N", "{},6,{}", [6, 6, 6], "name it SD"),
        ("N,Mean,SD", "{1},{0},6", [6, 6, 6], "If it counts repeats, put it after 'SD'"),
    ],
)
def test_the_count_of_repeats_weights_a_mean_in_a_file_and_in_the_grid(names, row, errors, note):
    text = f"dose,{names}\n" + "\n".join(f"{x},{row.format(10 * x, n)}" for x, n in ((1, 4), (2, 9), (5, 36)))
    dataset = measured(text)
    assert (dataset.label, dataset.target.errors.tolist()) == ("Mean", errors)
    assert note in dataset.notes[0] if note else not dataset.notes
    assert read_sheet(Sheet().with_pasted(0, 0, text)).pairs.errors.tolist() == errors


@pytest.mark.parametrize(
    ("header", "first", "last"),
    [
        ("dose,Mean,SD,N,Mean,SD,N", "Mean", "Mean (2)"),
        (",Control,,,Drug,,\ndose,Mean,SD,N,Mean,SD,N", "Control Mean", "Drug Mean"),
        ("dose,mean_a,sd_a,n_a,mean_b,sd_b,n_b", "mean_a", "mean_b"),
    ],
)
def test_each_group_of_summaries_is_an_output_of_its_own(header, first, last):
    text = f"{header}\n1,10.1,2,4,9.5,6,9\n2,19.8,4,4,18.2,9,9\n4,40.3,6,4,37.4,12,16"
    for chosen, label, errors in ((None, last, [2, 3, 3]), (first, first, [1, 2, 3])):
        dataset = measured(text, label=chosen)
        assert (dataset.schema.names, dataset.label, dataset.target.errors.tolist()) == (("dose",), label, errors)
    pairs = read_sheet(Sheet().with_pasted(0, 0, text)).pairs
    assert (pairs.names, pairs.output_name, pairs.errors.tolist()) == (("dose",), last, [2, 3, 3])


def test_a_mean_is_an_input_where_there_is_no_other():
    dataset = measured("T mean,T sd,T n,P mean,P sd,P n\n1,0.1,9,10,2,4\n2,0.1,9,20,4,4\n4,0.2,9,40,6,4")
    assert (dataset.schema.names, dataset.label, dataset.target.errors.tolist()) == (("T mean",), "P mean", [1, 2, 3])


@pytest.mark.parametrize("names", ["x y dx dy", "x dx y dy", "x y dy dx", "x y xerr yerr"])
@pytest.mark.parametrize("dx", [0, 0.1, 5])
def test_both_columns_may_have_error_bars(names, dx):
    dx = min(dx, 0.1) if "err" in names else dx
    rows = [{"x": x, "y": x * x, "dx": dx, "xerr": dx, "dy": x / 10, "yerr": x / 10} for x in (1, 2, 4)]
    text = "\n".join([names, *(" ".join(str(row[name]) for name in names.split()) for row in rows)]).replace(" ", ",")
    dataset, pasted = measured(text), read_sheet(Sheet().with_pasted(0, 0, text)).pairs
    assert (dataset.schema.names, dataset.label, dataset.target.errors.tolist()) == (("x",), "y", [0.1, 0.2, 0.4])
    assert (pasted.names, pasted.output_name, pasted.errors.tolist()) == (("x",), "y", [0.1, 0.2, 0.4])


def test_a_lone_change_is_the_output_until_its_owner_is_chosen():
    rows = "\n1,200,0.5\n2,300,2\n4,250,8"
    assert measured(f"Q,P,dP{rows}").notes == ("If 'dP' holds the error bars of 'P', make 'P' the output.",)
    for dataset in (measured(f"Q,P,dP{rows}", label="P"), measured(f"t,y,dy{rows}")):
        assert (dataset.labels.tolist(), dataset.target.errors.tolist()) == ([200, 300, 250], [0.5, 2, 8])


def test_a_single_repeat_has_the_whole_deviation():
    assert measured("x,Trial 1,Trial 2,SD,N\n1,9,11,1.4,2\n2,18,22,2.8,2").target.errors.tolist() == [
        1.4,
        1.4,
        2.8,
        2.8,
    ]


def test_only_the_uncertainty_that_is_used_is_said_to_weight_the_fit():
    pairs = read_sheet(Sheet().with_pasted(0, 0, "x,Mean,SEM,SD\n1,10,1,2\n2,20,2,4\n4,40,3,6")).pairs
    assert pairs.errors.tolist() == [1, 2, 3]
    assert [note.split("'")[1] for note in pairs.notes if "weight the fit" in note] == ["SEM"]


@pytest.mark.parametrize("header", ["t,T1,T2", "t,T,T", "V,v1,v2"])
def test_a_symbol_in_another_case_is_no_replicate(header):
    dataset = measured(f"{header}\n1,80,81\n2,61,60\n4,40,41")
    assert (dataset.schema.names, len(dataset)) == ((header[0],), 6)


@pytest.mark.parametrize("names", ["Trial 1,Trial 2", "rep A,rep B", "v1 (m/s),v2 (m/s)", "v,v"])
def test_replicates_side_by_side_become_repeated_rows(names):
    dataset = measured(f"S,{names}\n{AGAIN}\n8,,80.5")
    assert dataset.values[:, 0].tolist() == [1, 1, 2, 2, 3, 3, 5, 5, 8]
    assert dataset.labels.tolist() == [10.1, 9.9, 19.8, 20.2, 30.3, 30.1, 49.9, 50.4, 80.5]


def test_neither_a_counter_nor_a_column_in_another_unit_is_a_replicate():
    dataset = measured("S,Trial,Trial 1,Trial 2\n5,1,9,11\n7,2,21,19\n8,3,28,32")
    assert (dataset.labels.tolist(), dataset.ignored) == ([9, 11, 21, 19, 28, 32], {"Trial": "row number"})
    assert measured(f"S,Reading (V),Reading (mA)\n{AGAIN}").schema.names == ("S", "Reading (V)")
    assert measured(f"S,Reading 1 (V),Reading 2\n{AGAIN}").schema.names == ("S",)


def test_rows_with_no_output_or_no_input_are_left_out_and_counted():
    dataset = measured("t,v\n0,\n1,3\n,4\n2,5\n3,NA")
    assert (dataset.values.tolist(), dataset.labels.tolist(), dataset.unlabelled) == ([[1], [2]], [3, 5], 3)
    assert "3 rows (1, 3, 5)" in dataset.notes[0]
    np.testing.assert_array_equal(measured("a,b,v\n1,,3\n2,4,5").values, [[1, np.nan], [2, 4]])


def test_a_title_spans_the_unnamed_replicates_beside_it():
    dataset = measured(f"S,Control,\n{AGAIN}")
    assert (dataset.schema.names, dataset.label, len(dataset)) == (("S",), "Control", 8)
    unlike = measured("S,Control,\n" + RISING.format(40, 3, 22, 8))
    assert unlike.schema.names == ("S", "Control") and "name them Trial 1" in unlike.notes[0]


@pytest.mark.parametrize("header", ["S,Rate,,,", "S,Rate,Rate,Rate,Rate"])
def test_replicates_under_one_title_may_be_sorted_or_level(header):
    dataset = measured(f"{header}\n1,9,10,11,12\n2,10,11,11,12\n3,9,11,12,13")
    assert (dataset.schema.names, dataset.label, len(dataset)) == (("S",), "Rate", 12)


def test_titles_may_span_most_of_the_header():
    rows = "1,9,11,10,4,5,4.5\n2,21,19,20,10,9,11\n3,28,32,31,15,16,14"
    dataset = measured(f"S,Control,,,Drug,,\n{rows}")
    assert (dataset.schema.names, dataset.label, dataset.labels[:3].tolist()) == (("S",), "Drug", [4, 5, 4.5])
    assert read_pasted(f"Operator,Ann,,,,,\nS,a,b,c,d,e,f\n{rows}").names == tuple("Sabcdef")
    assert not read_pasted("Operator,Ann,,,\n1,6,3,2,yes\n2,5,1,7,no\n4,1,2,2,no").named
    assert not read_pasted("Operator,Ann,,,\n1,6,30,2,0.5\n2,5,10,7,0.1\n4,1,20,2,0.9").named


def test_the_mean_of_replicates_is_neither_their_output_nor_their_input():
    text = "S,Rep 1,Rep 2,Mean,SD,CV (%)\n1,9,11,10,1.4,14\n2,21,19,20,1.4,7\n3,28,32,30,2.8,9"
    dataset, means = measured(text), measured(text, label="Mean")
    assert (dataset.schema.names, dataset.labels.tolist()) == (("S",), [9, 11, 21, 19, 28, 32])
    assert (means.schema.names, means.target.errors.tolist()) == (("S",), [1.4, 1.4, 2.8])
    assert measured("x1,x2,mean\n9,11,10\n21,19,20\n28,32,30").schema.names == ("x1", "x2")


def test_the_replicates_of_another_group_are_no_inputs():
    text = "S,Control 1,Control 2,Drug 1,Drug 2\n1,9,11,4,5\n2,21,19,10,9\n3,28,32,15,16"
    for chosen, label in (({}, "Drug"), ({"label": "Control 1"}, "Control")):
        dataset = measured(text, **chosen)
        assert (dataset.schema.names, dataset.label, len(dataset)) == (("S",), label, 6)


def test_a_cell_may_hold_a_value_with_its_uncertainty():
    table = with_uncertainties_apart(read_pasted("S,v (m/s)\n1,1.9 ± 0.1\n2,\n4,2.0+/-0.4\n8,2.1±0.3"))
    dataset = build_measurements(table, measurement_roles(table, ReadSettings()))
    assert (dataset.labels.tolist(), dataset.target.errors.tolist()) == ([1.9, 2, 2.1], [0.1, 0.4, 0.3])

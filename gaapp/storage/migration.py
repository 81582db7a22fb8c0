"""From version 1 of the saved files to version 2, on plain JSON values.

In version 1 each record names, under "@", the class that held it in release 0.1.0. Those names are only data here.
"""

from typing import Any

import numpy as np

from gaapp.formula.typed import typed_cells

_RENAMED = {
    "Schema": {"label": "target", "missing": "missing_words"},
    "Dataset": {"ignored": "left_out"},
    "Draft": {"brought": "held_out"},
    "Table": {"origins": "row_sources", "settled": "roles"},
    "Rival": {"other_value": "answer_value"},
    "NetworkWork": {"dataset": "data"},
    "SavedNetworkRun": {"dataset": "data"},
    "SavedFormulaRun": {"pairs": "data"},
    "Progress": {"since": "resumed_at", "state": "checkpoint"},
    "History": {"snapshots": "generations"},
    "NetworkSnapshot": {"kept": "best"},
    **{state: {"standing": "stopping"} for state in ("EvolveState", "HybridState", "BackpropState")},
    "Standing": {"kept": "best"},
    "HybridPopulation": {"settled": "averaged", "traits": "hyperparameters"},
    "FormulaSnapshot": {"by_size": "front"},
}


def migrate(value: Any, arrays: list[np.ndarray]) -> Any:
    """Version 2 of any part of a document. `arrays` are the project's, and it may add to them."""
    if type(value) is list:
        return [migrate(item, arrays) if type(item) in (dict, list) else item for item in value]
    if type(value) is not dict:
        return value
    if value.get("type") == "dict":
        return {str(key): migrate(item, arrays) for key, item in value["items"]}
    kind = value.get("@", "")
    renamed = _RENAMED.get(kind, {})
    record = {renamed.get(name, name): migrate(item, arrays) for name, item in value.items() if name != "@"}
    if kind in ("NetworkWork", "SavedNetworkRun"):
        settings = record["settings"]
        if settings["method"] != "classic" and settings["threshold"] == 0.5:  # then the default, and now automatic
            record["settings"] = settings | {"threshold": None}
    match kind:
        case "NetworkWork" if record["draft"] and record["data"]:
            record["draft"]["table"]["roles"] = _roles(record["data"]) | record["draft"]["table"]["roles"]
        case "FormulaWork":
            record["columns"] = [_typed_cells(texts, arrays) for texts in record["columns"]]
            record["output"] = max(len(record["columns"]) - 1, 1)
        case "Formula":
            record["codes"] = _node_codes(np.array(record["codes"])).tolist()
        case "Trees":
            arrays.append(_node_codes(arrays[record["codes"]["array"]]))
            record["codes"] = {"array": len(arrays) - 1}
        case "Dataset":
            codes, names, positive = map(record.pop, ("codes", "classes", "positive"))
            record["target"] = {"codes": codes, "names": names, "positive": positive}
        case "NetworkSnapshot":
            record["validation"] = {"accuracy": record.pop("validation_accuracy")}
        case "Kept":
            record["figures"] = {name: record.pop(name) for name in ("sensitivity", "specificity", "accuracy")}
        case "SavedFormulaRun" if record["settings"]["method"] == "guided":
            shortcuts = 0
            for snapshot in record["progress"]["history"]["generations"]:
                snapshot["shortcuts"] = shortcuts = shortcuts + (snapshot["stage"] != "Evolution")
        case "SavedNetworkRun":
            record["split"] = _split(record["data"], record["settings"], arrays)
    if kind in ("SavedNetworkRun", "SavedFormulaRun") and (state := record["progress"]["checkpoint"]):
        record["progress"]["checkpoint"] = {"version": f"{record['settings']['method']} 1", "state": state}
    return record


def _node_codes(codes: np.ndarray) -> np.ndarray:
    """Version 2's node codes. Version 1 had room for 31 operators below the leaves, and version 2 has room for 95."""
    return np.where(codes < 31, codes, codes + 64)


def _roles(data: dict[str, Any]) -> dict[str, Any]:
    """The use that each column had, which today's rules might guess otherwise."""
    used = {each["name"]: {"use": "category" if each["categories"] else "number"} for each in data["schema"]["columns"]}
    return used | {name: {"use": "left out", "reason": why} for name, why in data["left_out"].items() if why != "empty"}


def _typed_cells(texts: list[str], arrays: list[np.ndarray]) -> dict[str, Any]:
    """A column of the pairs grid, which version 1 held as text."""
    cells = typed_cells(texts)
    arrays += [cells.numbers, np.asarray(cells.codes)]
    return {"numbers": {"array": len(arrays) - 2}, "words": list(cells.words), "codes": {"array": len(arrays) - 1}}


def _split(data: dict[str, Any], settings: dict[str, Any], arrays: list[np.ndarray]) -> dict[str, Any]:
    """The stratified random split that release 0.1.0 drew from the seed, and did not save."""
    labels = arrays[data["target"]["codes"]["array"]]
    parts = arrays[data["parts"]["array"]].copy() if data["parts"] else np.zeros(len(labels), np.int8)
    shares = [settings["validation_share"], settings["test_share"]]
    if parts.any():
        shares = [0.5 if share and part not in parts else 0 for part, share in enumerate(shares, 1)]
    rng = np.random.Generator(np.random.SFC64(np.array([settings["seed"], 0, 0, 0, 1, 0], np.uint32)))
    rows = rng.permutation(np.flatnonzero(parts == 0))
    sizes = np.bincount(labels[rows])
    validation = (sizes * shares[0] + 1e-7).astype(int)
    test = ((sizes - validation) * shares[1] + 1e-7).astype(int)
    counts = np.column_stack([sizes - validation - test, validation, test])
    parts[rows[np.argsort(labels[rows], kind="stable")]] = np.tile(np.arange(3), len(sizes)).repeat(counts.ravel())
    first = len(arrays)
    arrays += [np.flatnonzero(parts == part) for part in range(3)]
    return {name: {"array": first + part} for part, name in enumerate(("train", "validation", "test"))}

"""What the name of a column, or of a file, says about it."""

import re
from collections.abc import Sequence
from pathlib import Path

_LABELS = ("class", "label", "target", "classes", "labels", "klasse", "classe", "clase", "y")  # the surest first
_LIKELY_LABELS = ("species", "diagnosis", "survived", "outcome", "churn", "attrition", "fraud")
_IDENTIFIERS = frozenset(("id", "uuid", "guid", "idx", "unnamed", "rownames", "rowid"))
_COUNTERS = frozenset(("index", "no", "nr", "num", "number", "row", "serial", "key", "code", "case", "sample", "#"))
_SUBJECTS = re.compile(
    "patient|subj(ect)?|participant|proband|person|individual|volunteer|respondent|donor|student|user|customer|client"
    "|speaker|writer|animal|mouse|rat|specimen"
)
_REMARKS = re.compile(r"(.+[ _])?((comment|remark|kommentar)[se]?|notes|bemerkung(en)?)\W*|note", re.IGNORECASE)
TRIALS = frozenset(("trial", "run", "measurement", "observation", "obs", "reading", "experiment", "rep", "replicate"))
_TRAINING = frozenset(("train", "training", "tra", "trn"))
_TESTING = frozenset(("test", "testing", "tes", "tst", "val", "valid", "validation"))
_TIMES = frozenset(("date", "datum", "datetime", "timestamp", "time", "epoch"))


def words_in(name: str) -> list[str]:
    """The words of a name: `PassengerId` and `passenger_id` both give passenger and id."""
    return re.findall(r"[^\W\d_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())


def label_rank(name: str) -> int | None:
    """The lower, the more surely a column of this name is the label."""
    known = _LABELS + _LIKELY_LABELS
    if name.lower() in known:
        return known.index(name.lower())
    # `is_fraud`, `target_class` and `fruit_label` are labels, but `ticket class` need not be.
    words = [word for word in words_in(name) if word not in ("is", "y")]
    all_known = len(words_in(name)) > 1 and words and set(words) <= set(known)
    return len(known) if all_known or words[-1:] in (["label"], ["target"]) else None


def is_label_name(name: str) -> bool:
    return name.lower() in _LABELS


def hints_at_label(name: str) -> bool:
    return not set(words_in(name)).isdisjoint((*_LABELS, *_LIKELY_LABELS, "status", "result", "category", "type"))


def names_identifier(name: str) -> bool:
    return not _IDENTIFIERS.isdisjoint(words_in(name))


def names_serial(name: str) -> bool:
    """Whether its numbers only tell things apart: `sample_id` and `serial no.` do, and `atomic number` does not."""
    words = words_in(name)
    return "id" in words or (len(words) > 1 and set(words) <= _COUNTERS)


def names_subject(name: str) -> bool:
    """Whether it says who was measured: `patient` and `Subject no.` do, and `patient age` does not."""
    first, *others = words_in(name) or [""]
    return bool(_SUBJECTS.fullmatch(first)) and set(others) <= _IDENTIFIERS | _COUNTERS | {"name"}


def names_counter(name: str) -> bool:
    """Whether it names a counter: `Sample code number` does, and `number of rooms` does not."""
    words = words_in(name)
    return bool(words) and (words[-1] in _COUNTERS - {"index"} or words == ["index"])


def names_trial(name: str) -> bool:
    """Whether it names the number of a repeat: `Trial` and `run no.` do, and `Trial 2` does not."""
    first, *others = words_in(name) or [""]
    return first in TRIALS and set(others) <= _IDENTIFIERS | _COUNTERS and not any(map(str.isdigit, name))


def names_time(name: str) -> bool:
    return not _TIMES.isdisjoint(words_in(name))


def names_remarks(name: str) -> bool:
    return bool(_REMARKS.fullmatch(name))


def names_a_split(file_names: Sequence[str]) -> bool:
    """Whether files are named as a split: `train.csv` with `test.csv`, or `adult.data` with `adult.test`."""
    if {Path(name).suffix for name in file_names} == {".data", ".test"}:
        return True
    words = {word for name in file_names for word in words_in(name)}
    return not (words.isdisjoint(_TRAINING) or words.isdisjoint(_TESTING))

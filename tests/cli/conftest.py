import json
from dataclasses import dataclass

import numpy as np
import pytest

from gaapp.__main__ import main


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def command(capsys, tmp_path, monkeypatch):
    """Runs `gaapp WORDS` in an empty folder."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as exit:
            status = exit.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def class_files(tmp_path):
    """100 and 50 named rows of two clouds that lie apart, and an untrained network for them."""
    rng = np.random.default_rng(0)
    for name, number, count in (("low", 1, 100), ("high", 2, 50)):
        rows = rng.normal(4 * number, 1, (count, 4)).round(2)
        lines = (f"{name}{at} {number}\n{' '.join(map(str, row))}\n" for at, row in enumerate(rows, 1))
        (tmp_path / f"{name}.txt").write_text("".join(lines))
    (tmp_path / "net.nn").write_text("4\n4 3 2 1\n")
    return "low.txt", "high.txt"

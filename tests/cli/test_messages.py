import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("inspect rows.csv", "The option is --decimal."),
        ("train --example xor --test-share 30", "gaapp: --test-share: should be"),
        ("train --example xor --out rows.csv", "The option is --overwrite."),
        ("train --hidden 3 rows.csv", "files before it"),
        ("inspect net.nn", "this is a network, not a table"),
    ],
)
def test_a_refusal_is_one_line_that_says_what_to_type(command, words, message):
    Path("rows.csv").write_text("a;class\n1,234;p\n5,678;q\n")
    outcome = command(*words.split())
    assert (outcome.status, outcome.err.count("\n")) == (2, 1)
    assert message in outcome.err


def test_names_get_through_a_pipe_of_any_encoding(tmp_path):
    (path := tmp_path / "rows.csv").write_bytes("a,class\n1.5,Größe\n2.5,猫\n".encode())
    words = [sys.executable, "-m", "gaapp", "inspect", path]
    done = subprocess.run(words, env=os.environ | {"PYTHONIOENCODING": "ascii"}, capture_output=True, check=True)
    assert "猫" in done.stdout.decode()

"""The manual's examples run, its links lead somewhere, and its settings are today's."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from gaapp.__main__ import main

PROJECT = Path(__file__).parents[1]
PAGES = [PROJECT / "README.md", *sorted(PROJECT.glob("docs/*.md"))]


def examples(page):
    """Blocks marked `python` are run, and so are the `$ gaapp` lines of those marked `console`."""
    return re.findall(r"^```(python|console)\n(.*?)^```", page.read_text("utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(PROJECT / "resources/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {}
    for language, block in examples(page):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        for command, shown in re.findall(r"^\$ gaapp (.*)\n((?:[^$].*\n)*)", block, re.MULTILINE):
            assert main(shlex.split(command, comments=True)) == 0, command
            printed = capsys.readouterr().out
            assert [line for line in shown.splitlines() if line.rstrip("…") not in printed] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`.*?`", "", page.read_text("utf-8"), flags=re.DOTALL)
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_settings_page_is_up_to_date():
    writer = runpy.run_path(str(PROJECT / "docs/write_settings.py"))
    assert writer["PAGE"].read_text("utf-8") == writer["page"](), "Run: python docs/write_settings.py"

"""The manual's examples print what it shows, its links lead somewhere, and its settings are today's."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

import gaapp
from gaapp.__main__ import main
from gaapp.evolution import clock

PROJECT = Path(__file__).parents[1]
MANUAL = sorted(PROJECT.glob("docs/*.md"))
PAGES = [PROJECT / "README.md", *MANUAL]


def examples(page):
    """Each `python` block with the `text` block that touches it, and each `$ gaapp` line with the lines under it."""
    blocks = r"^```(python|console)\n(.*?)^```\n(?:```text\n(.*?)^```)?"
    for language, block, shown in re.findall(blocks, page.read_text("utf-8"), re.MULTILINE | re.DOTALL):
        if language == "python":
            yield block, shown
        else:
            yield from re.findall(r"^(\$ gaapp .*)\n((?:(?!\$).*\n)*)", block, re.MULTILINE)


def is_shown_by(shown, printed):
    """Whether that is all that was printed, where … stands for any text, and for any lines if it is alone on one."""
    pattern = "".join(
        r"(?:.*\n)*" if line == "…\n" else ".*".join(map(re.escape, line.split("…"))) for line in shown.splitlines(True)
    )
    return re.fullmatch(pattern, printed) is not None


def test_what_is_shown_must_be_whole_and_in_order():
    assert is_shown_by("a\n…\nd = …\n", "a\nb\nc\nd = 4\n")
    assert not any(is_shown_by(shown, "x + 10\nb\n") for shown in ("x + 1\n…\n", "x + 10\n", "b\nx + 10\n", "x …\n"))


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run_and_print_what_is_shown(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(PROJECT / "resources/samples", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(clock, "now", lambda: 0.0)  # searches end by their own rules, however slow the machine
    names, differences = {}, []
    for example, shown in examples(page):
        if example.startswith("$"):
            assert main(shlex.split(example)[2:]) == 0, example
        else:
            exec(compile(example, page.name, "exec"), names)
        printed = capsys.readouterr().out
        if shown and not is_shown_by(shown, printed):
            differences.append(f"{example}\nis shown with\n{shown}but prints\n{printed}")
    assert not differences, "\n".join(differences)


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text("utf-8"), flags=re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", [*PAGES, PROJECT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"`.*?`", "", prose(page))):
        target = page.parent / (name or page.name)
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


def test_the_manual_is_short_and_has_every_public_name():
    text = "".join(page.read_text("utf-8") for page in MANUAL)
    assert len(MANUAL) <= 12
    assert len(text.split()) <= 18_000
    assert [name for name in gaapp.__all__ if not re.search(rf"[`.]{name}\b", text)] == []


def test_the_settings_page_is_up_to_date():
    writer = runpy.run_path(str(PROJECT / "docs/write_settings.py"))
    assert writer["PAGE"].read_text("utf-8") == writer["page"](), "Run: python docs/write_settings.py"

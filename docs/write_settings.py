"""Writes settings.md from the settings' own definitions. Run it after changing one."""

from pathlib import Path

from gaapp.settings.base import Setting
from gaapp.settings.compare import CompareSettings, ExperimentSettings
from gaapp.settings.formula import FormulaSettings
from gaapp.settings.network import NetworkSettings
from gaapp.settings.reading import ReadSettings
from gaapp.settings.words import default_words

PAGE = Path(__file__).with_name("settings.md")
SECTIONS = {
    "Networks": NetworkSettings,
    "Formulas": FormulaSettings,
    "Reading files": ReadSettings,
    "Comparing methods": CompareSettings,
    "Experiments": ExperimentSettings,
}
INTRODUCTION = """# Settings

Each setting is a field in the window, a keyword in Python (`test_share=0.2`) and a flag (`--test-share 0.2`).
On the command line, `--no-balance` turns a switch off and `auto` unsets a value; in Python, `None` does.
`docs/write_settings.py` writes this page.
"""


def allowed(setting: Setting) -> str:
    if setting.choices:
        return " ".join(f"`{choice}`" for choice in setting.choices)
    if setting.lowest is not None:
        return f"{setting.lowest:,} to {setting.highest:,}"
    return "on or off" if setting.kind is bool else "text"


def row(setting: Setting) -> str:
    only = f" Only in {', '.join(setting.about.methods)}." if setting.about.methods else ""
    default = "all" if setting.default == setting.choices != () else default_words(setting)
    values = "a list, each " * setting.many + allowed(setting)
    return f"| `{setting.name}` | {setting.about.help}{only} | {default} | {values} |\n"


def page() -> str:
    header = "| setting | what it does | default | values |\n|---|---|---|---|\n"
    tables = (
        f"\n## {title}\n\n{header}{''.join(map(row, kind.described().values()))}" for title, kind in SECTIONS.items()
    )
    return INTRODUCTION + "".join(tables)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

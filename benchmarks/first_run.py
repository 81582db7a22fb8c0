"""How soon gaapp answers on a new computer, where nothing is compiled yet, and the second time. Linux only.

Each line starts the real program with an empty cache.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
import time

COMMANDS = (
    ["formula", "1=3", "2=5", "3=7", "10=21"],
    ["train", "--example", "iris"],
    ["formula", "--example", "tea", "--model", "a*exp(-time/tau) + c"],
    ["formula", "--example", "tea"],
)
PRESSES = ("network", 0), ("formula", 0), ("formula", 1)  # a tab, and the seconds that pass before its Start

# The real launch. It tells when the tab is ready, and the wait from Start to the first generation.
WINDOW = """
import json, sys, time
from gaapp.gui.warm_up import start_compiler
compiler = start_compiler()  # in the order of gaapp.__main__
from PySide6.QtCore import QCoreApplication, QTimer
from gaapp.gui import application

def when(ready, then):
    then() if ready() else QTimer.singleShot(10, lambda: when(ready, then))

def fill(window, *given, fill=application.fill):
    fill(window, *given)
    tab, times = window.show_tab(sys.argv[1]), []

    def ready():
        times.append(time.time())
        QTimer.singleShot(1000 * int(sys.argv[2]), start)

    def start():
        times.append(time.time())
        tab.start()
        when(lambda: tab.snapshot, answered)

    def answered():
        print(json.dumps([times[0], time.time() - times[1]]), flush=True)
        tab.shut_down()
        QCoreApplication.exit()

    QTimer.singleShot(0, lambda: when(lambda: not tab.busy, ready))

application.fill = fill
application.launch([], None, compiler)
"""


def timed(words, home):
    """What Python prints when it is given those words, when it began, and the seconds and CPU seconds it took."""
    environment = {"QT_QPA_PLATFORM": "offscreen"} if "DISPLAY" not in os.environ else {}
    environment |= {"XDG_CACHE_HOME": home, "GAAPP_STATE": home}
    start, before = time.time(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    ended = subprocess.run([sys.executable, *words], env=os.environ | environment, capture_output=True, text=True)
    assert not ended.returncode, ended.stderr
    return ended.stdout, start, time.time() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main():
    print("| command | first run | its CPU time | second run |\n|---|---|---|---|")
    for words in COMMANDS:
        with tempfile.TemporaryDirectory() as home:
            (*_, first, cpu), (*_, second, _) = (timed(["-m", "gaapp", *words], home) for _ in range(2))
        print(f"| `gaapp {' '.join(words)}` | {first:.1f} s | {cpu:.1f} s | {second:.1f} s |", flush=True)
    print(
        "\n| first launch, a tab's first example | until the tab is ready | from Start to generation 1 |\n|---|---|---|"
    )
    for tab, pause in PRESSES:
        with tempfile.TemporaryDirectory() as home:
            printed, start, *_ = timed(["-c", WINDOW, tab, str(pause)], home)
        ready, waited = json.loads(printed)
        pressed = f"after {pause} s" if pause else "at once"
        print(f"| {tab.title()}, with Start pressed {pressed} | {ready - start:.1f} s | {waited:.1f} s |", flush=True)


if __name__ == "__main__":
    main()

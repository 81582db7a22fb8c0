"""The program as users start it, on an X server of its own, driven by its keyboard.

`GAAPP_PROGRAM` names an installed program or a bundle's, to try in place of this checkout.
"""

import os
import shutil
import subprocess
import sys
import time

import pytest

import gaapp

pytestmark = pytest.mark.skipif(not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool")


@pytest.fixture
def display():
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}", "QT_QPA_PLATFORM": "xcb"}
        server.terminate()


def wait_for(look, program):
    while not (seen := look()):
        assert program.poll() is None, program.stderr.read()
        time.sleep(0.2)
    return seen


def test_both_tabs_run_and_the_project_is_saved(display, own_folders, tmp_path):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], env=display, capture_output=True, text=True).stdout.split()

    def focus(title):
        found = wait_for(lambda: xdotool("search", "--onlyvisible", "--name", title), program)
        xdotool("windowfocus", "--sync", found[0])

    def has_ended(tab):
        """The recovery file tells what the window holds."""
        parts = [getattr(gaapp.load_project(path), tab) for path in own_folders.glob("recovery/*/*.gaapp")]
        return any(part and part.run and part.run.progress.stop for part in parts)

    command = os.environ.get("GAAPP_PROGRAM") or [sys.executable, "-m", "gaapp"]
    with subprocess.Popen(command, cwd=tmp_path, env=display, stderr=subprocess.PIPE, text=True) as program:
        try:
            focus("^gaapp$")
            xdotool("key", "ctrl+1", "F5")
            wait_for(lambda: has_ended("network"), program)
            xdotool("key", "ctrl+2")
            xdotool("type", "1=2 2=6 3=12 4=20 5=30 9=90")
            xdotool("key", "F5")
            wait_for(lambda: has_ended("formula"), program)
            xdotool("key", "ctrl+s")
            focus("Save project")
            xdotool("type", "both")
            xdotool("key", "Return")
            wait_for((tmp_path / "both.gaapp").exists, program)
            focus("^both.*gaapp$")
            xdotool("key", "ctrl+q")
            assert program.wait() == 0
        finally:
            program.kill()
        assert "Traceback" not in program.stderr.read()

    project = gaapp.load_project(tmp_path / "both.gaapp")
    assert project.network_run().progress.ended_by_itself
    assert project.network_run().result().report.test.accuracy > 0.8
    assert project.formula_run().result().predict(20) == 420
    assert not list(own_folders.glob("recovery/*"))

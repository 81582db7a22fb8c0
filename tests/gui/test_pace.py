import math
from types import SimpleNamespace

import pytest

from gaapp.gui import pace


def frames_drawn(monkeypatch, frame_cost, other_work):
    """Of 100 looks, 32 ms apart on a clock that the test turns."""
    now = SimpleNamespace(wall=0.0, busy=0.0)
    monkeypatch.setattr(pace, "time", SimpleNamespace(monotonic=lambda: now.wall, thread_time=lambda: now.busy))
    budget, frames = pace.FrameBudget(pace.Gate(pace.FULL_SPEED, math.inf)), 0
    for _ in range(100):
        now.wall += 0.032
        now.busy += other_work
        if budget.allows_frame():
            frames += 1
            now.busy += frame_cost
    return frames


def test_cheap_frames_are_all_drawn_and_dear_ones_are_thinned(monkeypatch):
    assert frames_drawn(monkeypatch, frame_cost=0.003, other_work=0) == 100
    assert frames_drawn(monkeypatch, frame_cost=0.016, other_work=0) == pytest.approx(20, abs=3)  # a tenth of the time


def test_frames_keep_coming_while_the_user_keeps_the_window_busy(monkeypatch):
    assert frames_drawn(monkeypatch, frame_cost=0.003, other_work=0.025) == 100 // 7

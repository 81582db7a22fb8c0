import itertools

import numpy as np
import pytest

from gaapp.errors import InputError
from gaapp.evolution.history import History
from gaapp.evolution.run import Run, Stop
from gaapp.evolution.streams import Purpose, stream
from gaapp.settings.search import SearchSettings


class Walk:
    """A random walk that ends by itself every `patience` steps."""

    def __init__(self, patience=None, during_step=lambda: None):
        self.patience = patience
        self.during_step = during_step

    def step(self, state, rng, checkpoint):
        self.during_step()
        checkpoint()
        steps, position = state or (0, 0.0)
        return steps + 1, position + rng.normal()

    def snapshot(self, state):
        return state

    def finished(self, state, since):
        return Stop.NO_PROGRESS if state[0] - since == self.patience else None


@pytest.fixture
def clock(monkeypatch):
    now = [0.0]
    monkeypatch.setattr("gaapp.evolution.clock.now", lambda: now[0])
    return lambda seconds: now.__setitem__(0, now[0] + seconds)


def test_a_resumed_run_equals_one_in_one_go():
    halves = Run(Walk(), SearchSettings.of(generations=50))
    first = list(halves)
    assert halves.progress.stop is Stop.GENERATIONS
    halves.resume()
    assert first + list(halves) == list(Run(Walk(), SearchSettings.of(generations=100)))


def test_seeds_give_different_runs():
    assert list(Run(Walk(3), SearchSettings.of(seed=1))) != list(Run(Walk(3), SearchSettings.of(seed=2)))


def test_a_step_that_is_given_up_does_not_change_the_course():
    calls = itertools.count(1)
    run = Run(Walk(during_step=lambda: next(calls) == 4 and run.stop()), SearchSettings.of(generations=10))
    first = list(run)
    assert (len(first), run.progress.stop) == (3, Stop.USER)
    run.resume()
    assert first + list(run) == list(Run(Walk(), SearchSettings.of(generations=10)))


def test_time_between_generations_is_not_counted(clock):
    run = Run(Walk(during_step=lambda: clock(1)), SearchSettings.of(seconds=3.5))
    for _ in run:
        clock(100)
    assert (run.progress.generation, run.progress.stop, run.progress.seconds) == (3, Stop.SECONDS, 3.5)
    run.resume()
    assert len(list(run)) == 3


@pytest.mark.parametrize("limit", [{"seconds": 2.5}, {"generations": 2}])
def test_a_limit_that_was_given_once_does_not_hold_a_run_for_ever(clock, limit):
    run = Run(Walk(patience=9, during_step=lambda: clock(1)), SearchSettings.of())
    run.resume(**limit)
    assert len(list(run)) == 2
    run.resume()
    assert (len(list(run)), run.progress.share_done) == (7, None)


@pytest.mark.parametrize("limit", [{"generations": 0}, {"generations": -3}, {"generations": 2.5}, {"seconds": "long"}])
def test_a_limit_that_could_never_be_reached_is_refused(limit):
    with pytest.raises(InputError, match=next(iter(limit))):
        Run(Walk(), SearchSettings.of()).resume(**limit)


def test_the_time_limit_lets_the_first_generation_finish(clock):
    assert len(list(Run(Walk(during_step=lambda: clock(9)), SearchSettings.of(seconds=1)))) == 1


def test_a_method_that_gave_up_gets_its_patience_again():
    run = Run(Walk(patience=5), SearchSettings.of())
    list(run)
    run.resume()
    assert [steps for steps, _ in run] == [6, 7, 8, 9, 10]


@pytest.mark.parametrize("count", [1, 8, 9, 10, 17, 100, 1001])
def test_history_is_even_bounded_and_ends_with_the_latest(count):
    history = History(capacity=8)
    for number in range(count):
        history = history.with_snapshot(number)
    *earlier, latest = history.snapshots
    assert latest == count - 1
    assert earlier == list(range(0, count - 1, history.stride))
    assert min(count, 4) <= len(history.snapshots) <= 8


def test_a_stream_is_numpy_s_child_of_the_seed():
    child = np.random.SeedSequence(2**32 - 1, spawn_key=(1, 7))
    assert stream(2**32 - 1, Purpose.SPLIT, 7).random() == np.random.Generator(np.random.SFC64(child)).random()

"""Which sub-search leads, which takes the next step, and when they end: all from counts of steps, never the clock."""

from functools import lru_cache, partial

from gaapp.evolution.run import Stop
from gaapp.formula.judging.scores import counts_in_ones
from gaapp.formula.search.arithmetics import fits, may_be_a_mimic, misses_most, prefers_real
from gaapp.formula.search.integer import search as integer
from gaapp.formula.search.integer.sample import BANK_ROWS
from gaapp.formula.search.real import search as real
from gaapp.formula.search.state import SubSearchState
from gaapp.formula.search.subsearch import SubSearch

States = tuple[SubSearchState, ...]

WHOLE, REAL = 0, 1  # their places among the states
_PUZZLE_SHARE, _MEASUREMENT_SHARE = 0.1, 2.0  # the real search's work, for each unit of the integer search's
_FIRST_LOOK = 4.5  # the real search's work before its share begins: its quick stages, and enough to find a plain curve
_HARD_PATIENCE = 200  # generations. What looks like noise to a real formula may be a whole one's remainders.


class Alone:
    """The schedule where only one arithmetic suits the pairs."""

    def __init__(self, search: SubSearch) -> None:
        self._search = search

    def leader(self, _: States) -> int:
        return 0

    turn = leader

    def ending(self, states: States) -> Stop | None:
        return self._search.finished(states[0])


class Both:
    """The schedule for whole numbers, which may be a puzzle or measurements."""

    def __init__(self, integer_search: integer.IntegerSearch, real_search: real.RealSearch) -> None:
        self._integer, self._real = self._searches = integer_search, real_search
        self._pairs, self._settings = integer_search.pairs, integer_search.settings
        self._sample = integer_search.hall_of_fame.sample
        self._prefers_real = lru_cache(8)(partial(prefers_real, pairs=self._pairs, sample=self._sample))

    def leader(self, states: States) -> int:
        """The search with the better answer."""
        return REAL if self._prefers_real(states[WHOLE].best, states[REAL].best) else WHOLE

    def turn(self, states: States) -> int:
        """The search that takes the next step. After their quick stages, they share the work until one is sure."""
        if self._awaits_real(states):
            return REAL
        whole, leader = states[WHOLE], self.leader(states)
        if not self._has_had_first_go(whole):
            return WHOLE
        search, state = self._searches[leader], states[leader]
        if search.is_exact(state) and (search.is_polishing(state) or search.saved_bits(state) >= 0):
            return leader
        start = _FIRST_LOOK if self._integer.has_run(whole, integer.STAGES_BEFORE_EVOLUTION) else 1
        share = _MEASUREMENT_SHARE if self._look_measured(states) else _PUZZLE_SHARE
        return REAL if self._real.work(states[REAL]) < start + share * self._integer.work(whole) else WHOLE

    def ending(self, states: States) -> Stop | None:
        """The leading search's reason to end, unless the other may yet do better."""
        whole, leader = states[WHOLE], self.leader(states)
        stop = self._searches[leader].finished(states[leader])
        if leader == WHOLE:
            return None if self._awaits_real(states) else stop
        if self._real.is_exact(states[REAL]) or not self._settings.patience:
            return stop if self._has_had_first_go(whole) else None
        if fits(states[REAL].best, self._pairs, self._sample):
            is_over = self._integer.finished(whole) or self._integer.is_spent(whole, integer.OUTLIER_PATIENCE)
            return Stop.NO_PROGRESS if is_over else None
        if len(self._pairs) > BANK_ROWS and self._real.has_a_plain_law(states[REAL]):  # counts, and no typed puzzle
            return stop if self._integer.has_run(whole, integer.STAGES_BEFORE_EVOLUTION) else None
        return stop if self._integer.is_spent(whole, _HARD_PATIENCE) else None

    def _look_measured(self, states: States) -> bool:
        """Whether the pairs look like measurements with a law still to be found, or follow a real law exactly."""
        is_curve = len(self._pairs.names) == 1 and not counts_in_ones(self._sample)
        is_noisy = (len(self._pairs) > BANK_ROWS or is_curve) and misses_most(states[WHOLE].best, self._pairs)
        return (is_noisy and not self._real.has_only_noise_left(states[REAL])) or self._real.is_exact(states[REAL])

    def _has_had_first_go(self, whole: SubSearchState) -> bool:
        return self._integer.has_run(whole, integer.QUICK_STAGES if self._settings.shortcuts else 1)

    def _awaits_real(self, states: States) -> bool:
        """Whether the whole answer may only mimic a real law by its rounding, as x / 7 + 2 does sqrt(x), or by luck."""
        whole = states[WHOLE]
        if self._real.has_run(states[REAL], real.QUICK_STAGES):
            return False
        is_found = self._integer.finished(whole) is Stop.MATCH
        is_doubtful = is_found and not (counts_in_ones(self._sample) and self._integer.saved_bits(whole) >= 0)
        return is_doubtful and may_be_a_mimic(whole.best.formula, self._sample)

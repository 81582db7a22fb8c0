"""The four methods, by name."""

from collections.abc import Callable
from typing import Any

from gaapp.evolution.run import Search
from gaapp.network.classic import ClassicSearch, ClassicState
from gaapp.network.problem import Problem
from gaapp.network.snapshot import NetworkSnapshot
from gaapp.settings.network import Method, NetworkSettings

NetworkState = ClassicState

SEARCHES: dict[Method, Callable[[Problem, NetworkSettings], Search[Any, NetworkSnapshot]]] = {
    "classic": ClassicSearch,
}

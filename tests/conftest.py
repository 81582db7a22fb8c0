import os

import pytest
from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folders(tmp_path_factory, monkeypatch):
    """No test, and no program that one starts, sees the user's preferences or unsaved work."""
    folder = tmp_path_factory.mktemp("state")
    monkeypatch.setenv("GAAPP_STATE", str(folder))
    return folder

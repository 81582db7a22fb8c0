"""The search in whole arithmetic: its stages, which `plan.py` lists, and its evolution on islands."""

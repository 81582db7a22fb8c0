"""The search in whole arithmetic: its informed stages, which `plan.py` lists, and its evolution on islands."""

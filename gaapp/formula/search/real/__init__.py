"""The search in real arithmetic: its stages, which `plan.py` lists, between generations of `forms`."""

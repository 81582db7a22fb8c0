"""The informed stages of real arithmetic. `plan.py` lists them."""

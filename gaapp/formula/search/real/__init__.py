"""The informed stages of real arithmetic. `plan.py` lists them, and docs/methods.md explains them."""

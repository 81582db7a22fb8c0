"""Formulas: trees, kernels, the two methods, and the verdicts on what they find."""

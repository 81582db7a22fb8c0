"""Frozen settings: the one source of defaults, ranges and help for the API, the flags, the forms and the docs."""

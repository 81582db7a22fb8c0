"""Readers, column roles, preparation and splits."""

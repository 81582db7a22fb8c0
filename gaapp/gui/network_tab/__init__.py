"""The tab that evolves a network."""

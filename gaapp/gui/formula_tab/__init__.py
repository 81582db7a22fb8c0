"""The tab that evolves a formula from pairs."""

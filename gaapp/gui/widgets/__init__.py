"""Parts that both tabs are built from."""

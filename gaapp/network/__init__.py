"""Networks: the forward pass, the four methods and their metrics."""

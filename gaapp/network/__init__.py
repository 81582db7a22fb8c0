"""Networks: the forward pass, the methods and their metrics."""

"""What both searches share: the loop, its stop rules, its history and its random streams."""

"""Files that gaapp writes and opens again."""

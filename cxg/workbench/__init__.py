"""A grammar engineer's questions, as library code for both the terminal and the page."""

"""One module for each command; each holds a function of its own name."""

"""A training run from start to report."""

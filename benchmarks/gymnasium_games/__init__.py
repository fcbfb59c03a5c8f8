"""Games that had no part in choosing the defaults."""

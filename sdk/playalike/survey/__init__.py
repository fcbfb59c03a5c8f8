"""A blind survey of how human a bot looks: `turing` builds it and `tally` counts the answers."""

"""Learning from footage: recordings that show what happened, and perhaps not what was pressed."""

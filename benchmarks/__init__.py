"""Long runs and timings. Each module regenerates its tables in docs/."""

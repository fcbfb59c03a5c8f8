"""The example games and their scripted players."""

"""Finds playstyles in unlabelled play. Only the frame encoder needs torch."""

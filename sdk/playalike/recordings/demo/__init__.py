"""Reads the .demo files of ML-Agents, in every layout since version 0.12."""

"""The bytes of ML-Agents: one codec for the live connection and for .demo files."""

"""Apprenticeship learning by inverse reinforcement learning (Lee, Luo, Zambetta and Li, 2014)."""

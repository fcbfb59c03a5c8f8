"""Cloning, PPO, and the style rewards that PPO is given."""

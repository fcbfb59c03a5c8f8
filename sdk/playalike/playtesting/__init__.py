"""Lets a model play a build, and says what broke, where, and since when."""

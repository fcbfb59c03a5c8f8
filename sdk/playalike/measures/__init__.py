"""Pure functions that judge play."""

"""The `playalike` command. Nothing numeric is imported until a command runs."""

"""Games behind the ML-Agents protocol: the editor, builds, and Python games served like one."""

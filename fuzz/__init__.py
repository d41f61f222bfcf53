"""Fuzzing of the parsers; `python -m fuzz --help` says how."""

"""Stage three: what the classifier is told about each candidate.

Each module yields `Feature`s, so a feature's name, meaning and computation stand in one place.
Counts are capped, since training has too few examples beyond the cap to learn from.
"""

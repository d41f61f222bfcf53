"""The trained networks and the background lexicon."""

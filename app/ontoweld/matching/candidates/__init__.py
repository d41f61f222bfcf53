"""Stage two: the few pairs of entities that are worth classifying."""

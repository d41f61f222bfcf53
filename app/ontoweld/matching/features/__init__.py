"""Stage three: what the classifier is told about each candidate."""

"""Stage one: the names of an ontology, normalised, split into words and encoded as vectors."""

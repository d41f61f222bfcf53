"""Ontoweld matches ontologies and keeps their alignments up to date."""

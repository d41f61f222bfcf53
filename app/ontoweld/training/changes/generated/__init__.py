"""Made-up releases of real ontologies, whose effect on an alignment is known."""

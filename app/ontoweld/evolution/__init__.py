"""What a new release of an ontology means for an alignment: diff, graph, RGCN, proposed edits."""

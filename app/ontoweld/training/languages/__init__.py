"""`ontoweld train matcher --stage languages`: the glossaries, and the classifier for glosses."""

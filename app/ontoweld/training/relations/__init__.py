"""Training the networks for broader, narrower and close matches."""

"""What may enter an alignment."""

"""The device, the weights files and batching."""

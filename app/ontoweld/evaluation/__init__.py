"""Measuring the matcher on tracks, and change prediction on histories."""

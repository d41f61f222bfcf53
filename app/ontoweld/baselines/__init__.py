"""The methods of the two papers that Ontoweld builds on, as printed, to measure it against."""

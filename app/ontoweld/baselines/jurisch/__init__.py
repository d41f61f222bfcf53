"""Jurisch and Igler (2019), "Graph-Convolution-Based Classification for Ontology Alignment Change
Prediction"."""

"""Bento, Zouaq and Gagnon (2020), "Ontology Matching Using Convolutional Neural Networks"."""

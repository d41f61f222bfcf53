"""Training the ranker of `annotate`: lists of terms, their features, and three small networks."""

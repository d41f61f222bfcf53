"""A request in, a result out: the operations, the models and the cache."""

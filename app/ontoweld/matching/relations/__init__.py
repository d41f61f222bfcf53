"""Broader, narrower and close matches for the terms that have no equivalent.

`votes` says where a term's names and its matched relatives point to in the target's `hierarchy`.
The best of each vote are the candidates, and `features` describes them. `rating` puts them through
the networks of `models/relations.py`, `decide/relating.py` chooses among them, and `rows` says why.
"""

"""What the difference between two names is: a typo, a synonym, an opposite, an added modifier...

`alignment` lines up the two names' words and measures what is left, with the help of the counts in
`substitutions`. The network in `models/differences.py` turns that into one of `kinds`.
"""

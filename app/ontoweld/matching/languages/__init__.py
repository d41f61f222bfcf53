"""Matching across languages: names that the other side cannot read are glossed in English.

`identification` says which language each name is in, a `Glossary` gives each of its words' senses,
`glossing` chooses among those with the other side's names in view, and `translation` puts the
glosses in the names' place. From there on, they are compared as English names are.
"""

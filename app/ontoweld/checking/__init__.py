"""Is an alignment valid against these releases of its two ontologies?

`check.check` runs the checks of `ends`, `rows`, `coherence` and `names` on a `subject.Subject`.
`report` holds what they find, and `markdown` writes that for a pull request.
"""

"""Which entity of a vocabulary does each term of a list mean?

`index.build_index` prepares a vocabulary, `annotator.Annotator` holds the trained ranker, and
`ranking.rank` gives each term its likeliest entities. On the way a term becomes `readings`, then
`candidates` with `features`, and then a shortlist; `evidence` has the steps that training shares.
"""

"""From a user's list or sheet of terms to the same sheet with answers.

`headings` and `layout` find the column, `terms` reads it, and `decisions` what was decided before.
`pipeline.annotate` ranks and decides, and `result.Annotation` writes the answer; as a `table`, in
the columns that `answer_columns` names.
"""

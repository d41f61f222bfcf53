"""What may enter an alignment. Every method, proposal and review asks here, and nowhere else.

`eligibility` and `scope` say which entities take part, and `constraints` what is fixed beforehand,
such as the `settled` terms.
`decision.decide` then puts scored pairs through `selection` and `repair`, and says why it leaves a
pair out. `relating` adds broader, narrower and close matches.
`admission` applies the same rules to one new row at a time, and `review` to a
result with a curator's decisions, which `resume` gets back from an export.
"""

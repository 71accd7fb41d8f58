"""Ways to improve a bound, which serve every family.

A family's schedule lists their `run(question, state)`. Whatever strategy they find is scored again.
"""

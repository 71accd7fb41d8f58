"""Upper bounds that only hat games have. Nothing here calls a solver.

Where a bound rests on an exhaustive search, the search method `run` stands beside the check that repeats it.
"""

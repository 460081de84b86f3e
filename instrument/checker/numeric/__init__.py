"""The parts of `checker.values`. Each module uses only those above it.

allowance   the bounds, and the count of work
intervals   bounds on what mpmath only approximates
reals       real arithmetic with error bounds
gamma       factorials and binomials
complexes   complex arithmetic, powers and logarithms
survey      what two trees hold
    points      where variables are tried
trees       what each node of a tree means
    findings    what one point shows
"""

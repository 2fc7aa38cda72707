"""The optimiser's constants."""


class P:
    a2 = 0.5
    ad = 1.0
    a3 = 0.3
    n3 = 0.02
    n4 = 0.05
    length = 1.0
    rough = 0.001
    rl = 5
    extra = 4
    per = 4
    r0 = 0.2
    rmax = 0.5
    reach = 4
    pivot = 0.15
    shrink = 0.5
    grow = 2
    margin = 0.3
    live = 2.5
    coarse = 0.001
    mu = 1.5
    hope = 4
    good = 0.6
    bad = 0.1
    probe = 1.0
    far = 8
    samples = 3
    fence = 1
    soft = 0.9

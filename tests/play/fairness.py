import numpy as np


def assert_uniform(*columns):
    """Pearson's test that these columns of faces are fair and independent. A fair source fails 1 in 10^6."""
    cells = 6 ** len(columns)
    counts = np.bincount(np.ravel_multi_index(np.array(columns) - 1, (6,) * len(columns)), minlength=cells)
    expected, freedom = counts.sum() / cells, cells - 1
    assert expected >= 5
    statistic = ((counts - expected) ** 2 / expected).sum()
    spread = 2 / (9 * freedom)  # Wilson and Hilferty's normal approximation
    assert ((statistic / freedom) ** (1 / 3) - 1 + spread) / spread**0.5 < 4.75


def assert_fair(dice):
    """`dice[game, turn, roll, position]`: each place alone, and with its neighbour along every axis."""
    for place in dice.reshape(len(dice), -1).T:
        assert_uniform(place)
    for axis in range(dice.ndim):
        along = np.moveaxis(dice, axis, 0)
        assert_uniform(along[:-1:2].ravel(), along[1::2].ravel())
    assert_uniform(*dice.reshape(-1, dice.shape[-1]).T)

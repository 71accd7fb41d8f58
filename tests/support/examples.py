"""How many examples a random test tries."""

import pytest
from hypothesis import settings

USUAL = 60


def examples(count):
    """Settings for `count` examples, or for a third as many in `make test`. See the profiles in conftest."""
    return settings(max_examples=count * settings().max_examples // USUAL)


def seeds(count, quick):
    """A test's parameters, from 0 up. Only the first `quick` of them are in `make test`."""
    return [pytest.param(seed, marks=() if seed < quick else pytest.mark.slow) for seed in range(count)]

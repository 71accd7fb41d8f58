"""On every deal, the interpreter must leave each variable as Python does, down to types and order."""

import random
import sys

import pytest
from hypothesis import given, note, settings
from hypothesis import strategies as st
from support.agreement import agrees
from support.programs import STATE, TOPICS, Writer


def share_followed(examples, **options):
    """Fails if a program gives other values than in Python. A declined one proves nothing, so we count."""
    followed = []

    @settings(max_examples=examples)
    @given(st.integers(0, sys.maxsize))
    def compare(seed):
        note(source := Writer(random.Random(seed), [STATE], **options).program())
        followed.append(agrees(source))

    compare()
    return sum(followed) / len(followed)


@pytest.mark.hypothesis
def test_most_random_programs_are_followed_and_run_as_in_python():
    assert share_followed(3 * settings().max_examples) > 0.7


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("topic", TOPICS)
def test_so_are_most_with_objects_arrays_or_queues(topic):
    assert share_followed(settings().max_examples, topic=TOPICS[topic]) > 0.5

"""Random small dialogues, against an evaluator that follows the definitions word for word."""

from operator import itemgetter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.examples import examples

from hatlab import Agent, Dialogue
from hatlab.reasoning.announcements import eliminate

CIRCLES = [{0}, {1}, {0, 1, 2}]  # the third agent pools the other two

who = st.integers(0, 2)
formulas = st.recursive(
    st.tuples(st.just("below"), st.integers(1, 5)) | st.tuples(st.sampled_from(["world", "sum"]), who),
    lambda inner: (
        st.tuples(st.sampled_from(["not", "common"]), inner)
        | st.tuples(st.sampled_from(["and", "or"]), inner, inner)
        | st.tuples(st.sampled_from(["knows", "whether", "knew"]), who, inner)
    ),
    max_leaves=4,
)
lines = st.tuples(st.just("say"), st.none() | who, formulas) | st.tuples(
    st.just("reveal"), st.none() | st.sets(who), st.none() | formulas
)


def built(formula, agents):
    match formula:
        case "below", bound:
            return (agents[0].knows() & ~agents[0].knows()) | (lambda world: sum(world) < bound)
        case "world", agent:
            return agents[agent].knows()
        case "sum", agent:
            return agents[agent].knows_value(sum)
        case "not", inner:
            return ~built(inner, agents)
        case "common", inner:
            return Dialogue.common_knowledge(built(inner, agents), agents[:2])
        case "and" | "or" as word, left, right:
            left, right = built(left, agents), built(right, agents)
            return left & right if word == "and" else left | right
        case verb, agent, inner:
            return getattr(agents[agent], {"whether": "knows_value"}.get(verb, verb))(built(inner, agents))


def written(line, agents):
    verb, agent, formula = line
    about = itemgetter(2) if formula is None else built(formula, agents)
    if verb == "reveal":
        return Dialogue.reveal(about, to=None if agent is None else [agents[each] for each in agent])
    return about if agent is None else agents[agent].says(about)


def holds(formula, world, now, start):
    """`now` and `start` give, for each agent and world, the worlds that look the same."""

    def inside(inner, worlds):
        return [holds(inner, other, now, start) for other in worlds]

    match formula:
        case "below", bound:
            return sum(world) < bound
        case "world", agent:
            return len(now[agent][world]) == 1
        case "sum", agent:
            return len(set(map(sum, now[agent][world]))) == 1
        case "not", inner:
            return not holds(inner, world, now, start)
        case "common", inner:
            reached = {world}
            for _ in now[0]:
                reached = {other for near in reached for agent in (0, 1) for other in now[agent][near]}
            return all(inside(inner, reached))
        case "and" | "or" as word, *parts:
            return (all if word == "and" else any)(holds(part, world, now, start) for part in parts)
        case "knows", agent, inner:
            return all(inside(inner, now[agent][world]))
        case "whether", agent, inner:
            return len(set(inside(inner, now[agent][world]))) == 1
        case "knew", agent, inner:
            return holds(("knows", agent, inner), world, start, start)


def after(line, now, start):
    verb, agent, formula = line
    if verb == "say":
        meant = formula if agent is None else ("knows", agent, formula)
        kept = {world for world in now[0] if holds(meant, world, now, start)}
        return [{world: view[world] & kept for world in kept} for view in now]
    value = {world: world[2] if formula is None else holds(formula, world, now, start) for world in now[0]}
    return [
        {world: {other for other in view[world] if value[other] == value[world]} for world in view}
        if agent is None or agent & circle
        else view
        for view, circle in zip(now, CIRCLES, strict=True)
    ]


@pytest.mark.slow
@examples(200)
@given(
    st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=4, max_size=12, unique=True),
    st.sampled_from([(), (0,), (1,), (0, 1), (0, 1)]),
    st.integers(1, 12),
    st.lists(lines, min_size=1, max_size=4),
    formulas,
    st.sampled_from([None, sum]),
)
def test_random_dialogues_follow_the_definitions(worlds, imagining, tested, script, claim, ask):
    now = start = [
        {w: {other for other in worlds if all(other[i] == w[i] for i in seen)} for w in worlds}
        for seen in ([0], [1], [0, 1])
    ]
    pair = [
        Agent(name, imagines=start[i].get) if i in imagining else Agent(name, itemgetter(i))
        for i, name in enumerate(["Ann", "Bob"])
    ]
    agents = [*pair, Agent.pooled(*pair)]
    left = worlds[:tested] if len(imagining) == 2 else worlds
    said = [written(line, agents) for line in script]
    result = eliminate(Dialogue(left, said, ask=ask, claims={"it": built(claim, agents)}), "talk", why=True)
    for number, line in enumerate(script, 1):
        now = after(line, now, start)
        left = [world for world in left if world in now[0]]
        assert result.survivors[number] == len(left)
        assert [outcome.world for outcome in result.worlds if (outcome.removed_by or 99) > number] == left
    assert list(result.answers) == list(dict.fromkeys(map(ask, left) if ask else left))
    failing = [world for world in left if not holds(claim, world, now, start)]
    assert result.claims == {"it": not failing if left else None}
    if failing:
        assert (result.evidence[0].fails_in, result.evidence[0].world) == (len(failing), failing[0])
    assert all(len(outcome.why) > 1 for outcome in result.explained)
    assert str(result)

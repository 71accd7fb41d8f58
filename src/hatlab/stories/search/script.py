"""A story's strategy that the search found, as a file of Python."""

from collections.abc import Hashable, Iterator

from hatlab.core.story import Story, StoryView, player_name
from hatlab.core.strategy import Strategy
from hatlab.games.solve.results import Solution
from hatlab.games.solve.words import subject_of
from hatlab.games.tables import scripts
from hatlab.render.blocks import NestedList, spans
from hatlab.runtime.errors import LimitError
from hatlab.search.findings import Data
from hatlab.search.models.tree import View
from hatlab.stories.beliefs.decisions import follow, forks_of
from hatlab.stories.beliefs.outline import Outline, as_tree
from hatlab.stories.replay import replay
from hatlab.stories.search.saved import StoryInstance
from hatlab.stories.search.table import answer_at, cases_of, key_of, odds_in

_ABOUT_FORKS = (
    "The same tree as data. A fork has a branch for each thing that may be observed next: the facts told "
    "since the last answer, the question, its options if they matter, the answer, and the number of the next "
    "fork. The last fork is the first to be met."
)


def script_of(result: Solution[StoryInstance], story: Story, puzzle: str) -> str:
    """This may play the story, so call it inside a worker."""
    if (plan := result.plan)["form"] == "decisions":
        parts = _tree(plan)
    elif plan["form"] in ("table", "odds"):
        parts = _tables(plan, story)
    elif plan["form"] == "first-option" and result.optimal:  # any strategy is as good as the best
        parts = [scripts.guess_of(["return me.options[0]"])]
    else:
        raise LimitError("the search found no strategy to write. Try a smaller size")
    return scripts.joined([scripts.heading(result, puzzle, subject_of(result), []), *parts])


def _tables(plan: Data, story: Story) -> list[str]:
    """It plays the story with every answer in the plan, to meet its own values and not their spellings."""
    odds, same_rule, made = odds_in(plan), plan.get("same_rule", False), dict[View, Hashable]()

    def noting(me: StoryView) -> Hashable:
        own, view = odds[key_of(me, same_rule)], View(me.index, me.history, me.asked, me.options)
        made[view] = answer_at(view, own)
        return me.options[[*own][me.roll(len(own)) if len(own) > 1 else 0]]

    replay(story, Strategy(noting))
    parts = scripts.cases_as_python(cases_of(made.items(), same_rule), "me.options")
    views = (StoryView(view.who, story.public_params, *view[1:]) for view in made)
    scripts.check_written(parts, [*zip(views, made.values(), strict=True)])
    return parts


def _tree(plan: Data) -> list[str]:
    """One player's decision tree, as a comment to read and then as data."""
    forks, rows = forks_of(plan), []
    outline = Outline(forks, player_name(plan["player"]))
    comment = "\n".join(f"# {line}" for line in indented(as_tree(outline.top)))
    for number, fork in enumerate(forks):
        rows += [f"[  # {number}", *(f"    {tuple(branch)!r}," for branch in fork), "],"]
    imports, *functions = scripts.copied(follow)
    data = scripts.listed(_ABOUT_FORKS, "FORKS", rows, "[", "]")
    return [comment, imports, scripts.guess_of(["return follow(FORKS, me)"]), data, *functions]


def indented(tree: NestedList) -> Iterator[str]:
    yield scripts.printable("".join(span.text for span in spans(tree.words)))
    for branch in tree.branches:
        yield from (f"    {line}" for line in indented(branch))

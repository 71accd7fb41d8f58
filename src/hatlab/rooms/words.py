"""The answers about a protocol in words: what `check` settled, what trials showed, and one run."""

import bisect
import itertools
import json
import math
import shlex
from collections.abc import Mapping, Sequence
from typing import Any

from hatlab.render.blocks import Block, Code, Paragraph, Span, Table, Words
from hatlab.render.words import count, exact, listing, runs
from hatlab.rooms.results import DAYS_A_YEAR, Event, ProtocolCheck, Ranking, Room, RoomRun, Simulation, Tuning
from hatlab.rooms.rules.prison import Light, light_in_words
from hatlab.runtime.errors import brief

_NO_PROOF = "Trials cannot show that a protocol is safe: use check."
_EVERY_DAY = 30
_FIRST, _LAST = 10, 6
_LONGEST_OPTION = 200


def describe(result: ProtocolCheck | Simulation | Ranking | Tuning | RoomRun) -> list[Block]:
    match result:
        case ProtocolCheck():
            blocks = _describe_verdict(result)
        case Simulation():
            blocks = _describe_simulation(result)
        case Ranking():
            blocks = _describe_ranking(result)
        case Tuning():
            blocks = _describe_tuning(result)
        case RoomRun():
            blocks = _describe_run(result)
    return [*blocks, *(Paragraph(Span(note, "doubt")) for note in result.notes)]


def _describe_verdict(result: ProtocolCheck) -> list[Block]:
    return [*_safety(result), *_ending(result), *_timing(result)]


def _safety(result: ProtocolCheck) -> list[Block]:
    who = setting(result)
    if result.safe:
        proof = f"No order of visits leads {who} to a wrong declaration"
        how = f"{count(result.states, 'state')} searched"
        if result.moves:
            how = f"by conservation of worth, with {count(result.moves, 'move')} checked"
        return [Paragraph([Span("Safe.", "good"), f" {proof} ({how})."])]
    if result.visits is not None:
        start = "In one order of visits, "
        if light := result.start_light:
            start = "If the light starts on, " if light is True else f"From {light_in_words(light)}, "
        start += "as the dice may fall, " * bool(result.rolls)
        what = f"prisoner {result.visits[-1]} declares on day {len(result.visits):,}"
        absent = f"when {_absentees(result.players, result.visits)} never been in"
        found = "".join(f" The warden {each.warden!r} found it." for each in result.wardens if each.won)
        words: list[str | Span] = [
            Span("Unsafe:", "bad"),
            f" {who} can go wrong. {start}{what}, {absent}.{found}",
        ]
        return [Paragraph(words), *_replay(result.visits, result.start_light, result.rolls)]
    words = [Span("Not proved safe.", "doubt")]
    if result.not_understood:
        words.append(f" A proof for {who} needs code that hatlab understands. {result.not_understood}")
    else:
        words.append(f" There are too many states to search for {who}.")
        words.append(" For a proof, try a few prisoners, as with -n 4." * (result.players > 4))
    if not result.wardens:
        return [Paragraph(words)]
    words.append(" It survived these hostile wardens, who each keep one prisoner out for good:")
    rows = [[each.warden, f"{each.runs:,}", f"{each.days:,}"] for each in result.wardens]
    return [Paragraph(words), Table(["warden", "runs", "days"], rows)]


def _ending(result: ProtocolCheck) -> list[Block]:
    if result.terminates:
        return [Paragraph([Span("It ends,", "good"), " with probability 1 under random visits."])]
    if result.endless_visits is None:
        return [
            Paragraph([Span("Not proved to end.", "doubt"), " For an estimate of the mean, use simulate."])
        ]
    days, light = len(result.endless_visits), result.endless_light
    when = f"After a certain {count(days, 'visit')}" if days else "From the start"
    when += f" with {light_in_words(light)} at first" if light else ""
    when += ", as the dice may fall" * bool(result.endless_rolls)
    words: list[str | Span] = [
        Span("It may never end.", "bad"),
        f" {when}, no order of visits leads to a declaration.",
    ]
    return [
        Paragraph(words),
        *(_replay(result.endless_visits, light, result.endless_rolls) if days and not result.visits else []),
    ]


def _timing(result: ProtocolCheck) -> list[Block]:
    if result.mean is None:
        return [Paragraph("The mean was too much work to find: use simulate.")] if result.terminates else []
    if result.mean_exact is None:
        mean = f"≈ {result.mean:,.9g}"
        how = " The fraction was too much work, so the mean was solved for in floating point."
    else:
        mean = exact(result.mean_exact)
        how = " --json has the exact fraction." if mean.startswith("≈") else ""
    what = "The declaration" if result.safe else "The declaration, right or wrong,"
    return [Paragraph([f"{what} comes after ", Span(mean, "strong"), _on_average(result), how])]


def _describe_simulation(result: Simulation) -> list[Block]:
    trials = count(result.trials, "trial")
    blocks: list[Block] = []
    if result.wrong:
        blocks.append(
            Paragraph(
                [Span("Unsafe:", "bad"), f" {result.wrong:,} of {trials} ended in a wrong declaration."]
            )
        )
        blocks += _replay(result.visits, result.start_light, result.rolls) if result.visits else []
    if result.mean is None:
        words = f" for {setting(result)}: {result.unfinished:,} of {trials} had not ended after "
        words += f"{count(result.max_days, 'day')}. So far they average {estimate(result)} days."
        blocks.append(Paragraph([Span("No mean", "doubt"), words, " Try a larger --max-days, or check."]))
    else:
        mean = Span(estimate(result), "strong")
        blocks.append(Paragraph([f"{setting(result)} takes ", mean, _on_average(result)]))
    if any(result.quantiles.values()) and result.trials >= 100:
        days = ["?" if day is None else f"{day:,}" for day in result.quantiles.values()]
        blocks.append(Table(["share ended", *result.quantiles], [["by day", *days]]))
    if result.trials < result.trials_wanted:
        blocks.append(
            Paragraph(
                Span(f"Only {result.trials:,} of {result.trials_wanted:,} trials were played.", "doubt")
            )
        )
    small = f"Estimated from {trials} with seed {result.seed}; ± is a 95% interval."
    small += "" if result.wrong else f" No declaration was wrong. {_NO_PROOF}"
    return [*blocks, Paragraph(Span(small, "quiet"))]


def _describe_ranking(result: Ranking) -> list[Block]:
    rows = [_ranked(place, each) for place, each in enumerate(result.results, 1)]
    floor = ("", "everyone has been in", f"{result.floor:,.1f}", years(result.floor), "1.0", "")
    rows.append([Span(text, "quiet") for text in floor])
    table = Table(["", "protocol", "mean days", "years", "× floor", "trials"], rows, "rl")
    sound = [each for each in result.results if not each.unsafe and each.mean is not None]
    ties = [f"{a.strategy} and {b.strategy}" for a, b in itertools.pairwise(sound) if not _apart(a, b)]
    notes = [f"Too close to call: {'; '.join(ties)}. More --trials may part them."] if ties else []
    notes += [f"{each.strategy} {_fault(each)}." for each in result.results if _fault(each)]
    notes += [f"{each.strategy}: {note}" for each in result.results for note in each.notes]
    if any(each.trials < each.trials_wanted for each in result.results):
        notes.append("Not all the trials were played.")
    small = f"Estimated for {count(result.players, 'prisoner')} with seed {result.seed}; ± is a 95% interval."
    doubts = [Paragraph(Span(note, "doubt")) for note in notes]
    return [table, *doubts, Paragraph(Span(f"{small} {_NO_PROOF}", "quiet"))]


def _describe_tuning(result: Tuning) -> list[Block]:
    winner, default = result.winner, result.default
    which = "The best found" if result.finished else "It was stopped early. The best so far"
    opening = f"{which} for {result.strategy} with {count(winner.players, 'prisoner')} takes "
    if winner.params == default.params:
        against = "Those are its defaults."
    elif not _apart(winner, default):
        against = f"The defaults take {estimate(default)}, which is too close to call."
    else:
        better = default.unsafe or (winner.mean or math.inf) < (default.mean or math.inf)
        against = f"The defaults take {estimate(default)}{'' if better else ', so keep them'}."
    blocks: list[Block] = [
        Paragraph([opening, Span(estimate(winner), "strong"), f" days on average. {against}"]),
        Code(f"  {_set_options(result.best)}", "sh"),
    ]
    both = {"the best": winner, "the default": default}
    faults = [f"{name} {_fault(each)}" for name, each in both.items() if _fault(each)]
    if faults:
        blocks.append(Paragraph(Span(f"Beware: {listing(faults)}.", "bad")))
    small = (
        f"It compared {count(len(result.tried), 'candidate')}, with seed {result.seed}. The mean is from "
        f"{count(winner.trials, 'fresh trial')}; ± is a 95% interval. Better values may exist. {_NO_PROOF}"
    )
    return [
        *blocks,
        *(Paragraph(Span(note, "doubt")) for note in winner.notes),
        Paragraph(Span(small, "quiet")),
    ]


def _ranked(place: int, result: Simulation) -> list[Words]:
    rank = Span("unsafe", "bad") if result.unsafe else Span("?", "doubt") if result.unfinished else str(place)
    name = Span(result.strategy, "strong" if rank == "1" else "plain")
    sizes = [years(result.mean), f"{result.mean / result.floor:,.1f}"] if result.mean else ["", ""]
    return [rank, name, estimate(result), *sizes, f"{result.trials:,}"]


def _fault(result: Simulation) -> str:
    if result.wrong:
        return f"declared wrongly in {count(result.wrong, 'trial')}"
    if result.beaten_by:
        return f"declared wrongly under the warden {result.beaten_by!r}"
    return f"left {count(result.unfinished, 'trial')} unfinished" if result.unfinished else ""


def _apart(one: Simulation, other: Simulation) -> bool:
    if one.mean is None or other.mean is None:
        return one.mean != other.mean
    if one.interval is None or other.interval is None:
        return False
    return abs(one.mean - other.mean) > math.hypot(one.interval[1] - one.mean, other.interval[1] - other.mean)


def _describe_run(run: RoomRun) -> list[Block]:
    seed = "" if run.seed is None else f", with seed {run.seed}"
    start = f"The light starts {'on' if run.start_light else 'off'}."
    if run.room.switches > 1:
        start = f"It starts with {light_in_words(run.start_light)}. The table is in binary, switch 0 last."
    opening = f"One run of {setting(run)}{seed}. {start}"
    rows: list[list[Words]] = []
    told = 0
    for day in _days_to_tell(run):
        if day > told + 1:
            rows.append([Span("…", "quiet"), "", "", Span(_meanwhile(run, told, day), "quiet")])
        rows += _rows(run, told := day)
    room = "light" if run.room.switches == 1 else "switches"
    table = [Table(["day", "visitor", room, "what changes"], rows, "rrll")] if rows else []
    return [Paragraph(opening), *table, _fate(run)]


def _days_to_tell(run: RoomRun) -> list[int]:
    if run.days <= _EVERY_DAY:
        return list(range(1, run.days + 1))
    forced = bool(run.room.flips)  # then the switches change every day
    changed = (event.day for event in run.events if event.changes or event.printed)
    eventful = sorted({*(() if forced else run.switches), *changed})
    days = {*eventful[:_FIRST], *eventful[-_LAST:], run.everyone_in or run.days, run.days}
    return sorted(days | {day + 1 for day in (0, *days) if day + 2 in days})  # a gap of one day saves nothing


def _meanwhile(run: RoomRun, after: int, before: int) -> str:
    switches = bisect.bisect_left(run.switches, before) - bisect.bisect_right(run.switches, after)
    return count(before - after - 1, "day") + (
        f", {count(switches, 'switch', 'switches')}" if switches else ""
    )


def _rows(run: RoomRun, day: int) -> list[list[Words]]:
    first, last = (bisect.bisect_left(run.events, at, key=lambda event: event.day) for at in (day, day + 1))
    events = run.events[first:last]
    light = _switching(_light_after(run, day - 1), _light_after(run, day), run.room.switches)
    words = [_told(event) for event in events if not event.dawn]
    if day == run.everyone_in:
        words.append("(everyone has now been in)")
    if run.declared and day == run.days:
        words.insert(0, "DECLARES")
    woken = sum(event.dawn for event in events)
    dawn: list[list[Words]] = (
        [[f"{day:,}", "dawn", "", f"{count(woken, 'memory', 'memories')}"]] if woken else []
    )
    return [*dawn, [f"{day:,}", str(run.visits[day - 1]), light, "; ".join(words)]]


def _light_after(run: RoomRun, day: int) -> Light:
    changes = bisect.bisect_right(run.switches, day)
    return run.lights[changes - 1] if changes else run.start_light


def _switching(found: Light, left: Light, switches: int) -> str:
    if switches > 1:
        return f"{found:0{switches}b}" + (f" to {left:0{switches}b}" if found != left else "")
    return "turns it " * (found != left) + ("on" if left else "off")


def _told(event: Event) -> str:
    changes = [f"rolls {brief(list(event.rolls), 50).strip('[]')}"] if event.rolls else []
    changes += [_change(name, value) for name, value in event.changes.items()]
    return ", ".join([*changes, *([f"prints: {event.printed}"] if event.printed else [])])


def _change(name: str, value: Any) -> str:
    if not isinstance(value, Mapping):
        return f"{name} = {brief(list(value) if isinstance(value, tuple) else value, 50)}"
    verbs = (("gains", value["added"]), ("loses", value["removed"]))
    return f"{name} " + " and ".join(f"{verb} {runs(members)}" for verb, members in verbs if members)


def _fate(run: RoomRun) -> Paragraph:
    if run.won:
        free = f" after {count(run.days, 'day')}{_in_years(run.days)}."
        return Paragraph(
            [Span("They go free", "good"), f"{free} Everyone had been in by day {run.everyone_in:,}."]
        )
    absent = "" if run.everyone_in else f" {_absentees(run.players, run.visits).capitalize()} never been in."
    if run.declared:
        return Paragraph([Span("The declaration is wrong.", "bad"), absent])
    return Paragraph([Span("Nobody has declared", "doubt"), f" after {count(run.days, 'day')}.{absent}"])


def setting(result: ProtocolCheck | Simulation | RoomRun) -> str:
    """`windows (width 525) with 100 prisoners`."""
    named = result.strategy.split(",")[1:]
    short = ", ".join(
        f"{name} {value}"
        for name, value in result.params.items()
        if not isinstance(value, list) and f"{name}={value}" not in named
    )
    name = f"{result.strategy} ({short})" if short else result.strategy
    return f"{name} with {room_in_words(result.players, result.light, result.room)}"


def room_in_words(players: int, light: str, room: Room) -> str:
    """`4 prisoners and no clock`."""
    parts, unknown = [count(players, "prisoner")], light == "unknown"
    if room.switches > 1:
        parts.append(f"{room.switches} switches{' that may start any way' * unknown}")
    elif unknown:
        parts.append("a light that may start on")
    parts += [] if room.flips is None else [f"{count(room.flips, 'flip')} a visit"]
    parts += [] if room.clock else ["no clock"]
    return listing(parts)


def estimate(result: Simulation) -> str:
    """The mean with its 95% interval, to the digits that mean anything."""
    if result.mean is None:
        return f"over {result.mean_at_least or 0:,.0f}"
    if result.interval is None or not result.stderr:
        return f"{result.mean:,.0f}"
    reach = result.interval[1] - result.mean
    places = 1 - math.floor(math.log10(reach))
    return " ± ".join(f"{round(value, places):,.{max(places, 0)}f}" for value in (result.mean, reach))


def years(days: float) -> str:
    return f"{days / DAYS_A_YEAR:,.{1 if days < 100 * DAYS_A_YEAR else 0}f}"


def _in_years(days: float) -> str:
    return f", or {years(days)} years" if days > DAYS_A_YEAR else ""


def _on_average(result: ProtocolCheck | Simulation) -> str:
    """What follows a mean."""
    spread = "" if result.sd is None else f", with standard deviation {float(f'{result.sd:.4g}'):,.10g}"
    floor = f"Everyone has been in after {result.floor:,.1f} days on average."
    return f" day{'s' * (result.mean != 1)} on average{_in_years(result.mean or 0)}{spread}. {floor}"


def _absentees(players: int, visits: Sequence[int]) -> str:
    """`prisoner 3 has`, `prisoners 1–4 have`."""
    absent = sorted(set(range(players)) - set(visits))
    if len(runs(absent)) > 40:
        return f"{len(absent):,} prisoners have"
    return f"prisoner {absent[0]} has" if len(absent) == 1 else f"prisoners {runs(absent)} have"


def _replay(visits: Sequence[int], light: Light | None, rolls: Sequence[int] | None) -> list[Block]:
    order, thrown = _packed(visits), _packed(rolls or ())
    if max(len(order), len(thrown)) > _LONGEST_OPTION:
        return [
            Paragraph("To watch it, save this answer with --json > run.json, and play with --visits run.json")
        ]
    options = f"--visits {shlex.quote(order)}"
    options += f" --light {'on' if light is True else light}" if light else ""
    options += f" --rolls {shlex.quote(thrown)}" if thrown else ""
    return [Paragraph("To watch it, play the same puzzle and protocol with:"), Code(f"  {options}", "sh")]


def _packed(numbers: Sequence[int]) -> str:
    groups = [(each, len(list(alike))) for each, alike in itertools.groupby(numbers)]
    return ",".join(
        f"{each}*{times}" if times > 2 else ",".join([str(each)] * times) for each, times in groups
    )


def _set_options(params: Mapping[str, Any]) -> str:
    def bare(value: Any) -> Any:
        if isinstance(value, dict | list):
            return [bare(item) for item in (value.values() if isinstance(value, dict) else value)]
        return value

    texts = (f"{name}={json.dumps(bare(value), separators=(',', ':'))}" for name, value in params.items())
    return " ".join(f"--set {shlex.quote(text)}" for text in texts)

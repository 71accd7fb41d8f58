import pytest
from hypothesis import given
from support.examples import examples
from support.games import brute_force, games

import hatlab
from hatlab import Game
from hatlab.core.strategy import Strategy
from hatlab.games.scoring.sampling import estimates
from hatlab.hats.scoring import dealer
from hatlab.hats.team import HatGame


def simulate(game, strategy, trials):
    return [*estimates(HatGame(game), strategy, trials, 1, 1)][-1]


def lowest_seen(me):
    return min(me.sees.values(), default=0) % me.colors


def assert_near_the_truth(game):
    strategy = Strategy(lowest_seen)
    estimate, truth = simulate(game, strategy, 1500), brute_force(game, strategy)
    low, high = estimate.interval
    assert abs(estimate.win_rate - truth.win) <= 1.2 * (high - low)
    assert estimate.mean_right == pytest.approx(sum(truth.right), abs=0.2)


@examples(25)
@given(games(most_players=3))
def test_deals_come_with_the_games_odds(game):
    assert_near_the_truth(game)


def test_a_game_too_large_to_list_is_weighed_deal_by_deal(monkeypatch):
    monkeypatch.setattr(dealer, "_MOST_LISTED", 0)
    assert_near_the_truth(Game(players=3, min_right=3, at_least=[0, 1], weight=lambda hats: 4 ** sum(hats)))


def test_no_loss_is_not_called_certainty():
    estimate = hatlab.simulate("rainbow", "modular", trials=100, seed=1)
    assert estimate.win_rate == 1
    assert 0.9 < estimate.interval[0] < 0.99
    assert "win" not in estimate.to_dict()


def test_workers_make_no_difference():
    one, two = (hatlab.simulate("ebert", "opposite", trials=7000, seed=5, workers=n) for n in (1, 2))
    assert one == two
    assert one.trials == 7000


@pytest.mark.slow
def test_the_time_limit_gives_the_games_played_so_far():
    estimate = hatlab.simulate("ebert", "opposite", trials=10**9, workers=1, time_limit=6)
    assert 0 < estimate.trials < estimate.trials_wanted
    assert "Stopped early" in str(estimate)


def test_odds_too_uneven_to_sample_settle_nothing():
    # Three hats in four are 1, so this is seldom won. Evenly drawn deals all win it.
    game = Game(players=60, sight="cycle", weight=lambda hats: 3 ** sum(hats), won=lambda h, _: sum(h) < 42)
    assert simulate(game, Strategy(lowest_seen), 200).interval == (0, 1)


def test_a_rare_quota_is_still_dealt():
    assert hatlab.play(Game(players=200, at_least=[0, 198]), lowest_seen, seed=1).hats.count(1) >= 198


@pytest.mark.parametrize("command", [hatlab.check, hatlab.play, hatlab.simulate])
def test_a_game_too_long_to_play_is_refused(command):
    with pytest.raises(hatlab.LimitError, match="hats seen and moves heard"):
        command("timed", "minority", players=5000)

"""The PettingZoo environment."""

import pytest
from pettingzoo.test import api_test, seed_test

import ninefold


# PettingZoo warns of observations that are dictionaries, as its own board games' are.
@pytest.mark.filterwarnings("ignore:Observation")
@pytest.mark.parametrize("rules", [{}, {"tiebreak": "count"}, {"game": "classic"}])
def test_pettingzoos_own_tests(rules):
    api_test(ninefold.pettingzoo.env(**rules), num_cycles=200)
    seed_test(lambda: ninefold.pettingzoo.env(**rules))


def test_each_side_sees_its_own_marks_first():
    env = ninefold.pettingzoo.env(render_mode="ansi")
    env.reset()
    env.step(40)
    x, o = env.observe("player_0"), env.observe("player_1")
    assert (x["observation"][4, 4, :2].tolist(), o["observation"][4, 4, :2].tolist()) == ([1, 0], [0, 1])
    assert (x["action_mask"].sum(), o["action_mask"].sum()) == (0, 8)
    assert "O to move" in env.render()


def test_an_illegal_move_loses_as_in_pettingzoos_classic_games_but_the_raw_environment_refuses_it():
    env, raw, rewards = ninefold.pettingzoo.env(), ninefold.pettingzoo.raw_env(), {}
    env.reset()
    for agent in env.agent_iter():
        _, rewards[agent], terminated, *_ = env.last()
        env.step(None if terminated else 40)
    assert rewards == {"player_0": 0, "player_1": -1}
    raw.reset()
    raw.step(40)
    with pytest.raises(ValueError, match="taken"):
        raw.step(40)


def test_the_winner_is_rewarded():
    env, rewards = ninefold.pettingzoo.env(game="classic"), {}
    moves = map(ninefold.move_index, ["b2", "a3", "c1", "b3", "a1", "c3"])
    env.reset()
    for agent in env.agent_iter():
        _, rewards[agent], *_ = env.last()
        env.step(next(moves, None))
    assert rewards == {"player_0": -1, "player_1": 1}

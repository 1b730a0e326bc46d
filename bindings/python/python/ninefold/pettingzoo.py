"""The game as a PettingZoo environment. It needs the extra `ninefold[pettingzoo]`."""

from typing import Any, ClassVar, SupportsIndex, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._native import Position

Observation: TypeAlias = dict[str, NDArray[np.int8]]

AGENTS = {"x": "player_0", "o": "player_1"}
REWARDS = {"none": (0, 0), "draw": (0, 0), "p1win": (1, -1), "p2win": (-1, 1)}
#: The planes as the side that waits sees them: each of the mover's changes place with the opponent's.
OTHER_SIDE = [1, 0, 2, 4, 3, 5, 6, 7]


class UltimateEnv(AECEnv):  # type: ignore[misc]
    """X is `player_0`. An action is a move's index, and an illegal one raises ValueError unless `env` wraps it.

    `observation` is `ninefold.planes` from the observer's side, with the planes last: (9, 9, 8). `action_mask` is
    empty for the side that waits. A win gives 1 and a loss -1. `position` can be given to an engine.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "ninefold_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, *, game: str = "ultimate", tiebreak: str = "draw", render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"render_mode cannot be {render_mode!r}: it takes 'ansi' or 'human'")
        self.render_mode = render_mode
        self._start = Position(game=game, tiebreak=tiebreak)
        self.position = self._start.copy()
        self.possible_agents = list(AGENTS.values())
        self.action_spaces = {agent: spaces.Discrete(81) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (9, 9, len(OTHER_SIDE)), np.int8),
                action_mask=spaces.Box(0, 1, (81,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Sets the empty board. The game has no chance in it, so the seed changes nothing."""
        self.position = self._start.copy()
        self.agents = list(self.possible_agents)
        self.agent_selection = AGENTS[self.position.to_move()]
        self.rewards = dict.fromkeys(self.agents, 0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> Observation:
        planes, mask = self.position.planes(), self.position.legal_mask()
        if agent != AGENTS[self.position.to_move()]:
            planes, mask = planes[OTHER_SIDE], np.zeros_like(mask)
        return {"observation": planes.transpose(1, 2, 0).astype(np.int8, "C"), "action_mask": mask.astype(np.int8)}

    def step(self, action: SupportsIndex | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{self.agent_selection} must move, as the game is not over")
        self.position.play(action)
        self.agent_selection = AGENTS[self.position.to_move()]
        self.rewards = dict(zip(self.agents, REWARDS[self.position.result()], strict=True))
        self.terminations = dict.fromkeys(self.agents, self.position.is_over())
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.position)
        return str(self.position) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """There is nothing to release."""


raw_env = UltimateEnv


def env(*, game: str = "ultimate", tiebreak: str = "draw", render_mode: str | None = None) -> AECEnv:
    """The environment, wrapped as PettingZoo's classic games are.

    An illegal move ends the game, with a reward of -1 for its player and 0 for the other. An action outside the action
    space, or a call out of order, is an error.
    """
    wrapped = wrappers.TerminateIllegalWrapper(
        UltimateEnv(game=game, tiebreak=tiebreak, render_mode=render_mode), illegal_reward=-1
    )
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(wrapped))

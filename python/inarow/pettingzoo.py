"""Any of the games as a PettingZoo AEC environment. It needs `pip install "inarow[pettingzoo]"`."""

from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ._native import Game

Observation = dict[str, NDArray[np.int8]]
COLORS: dict[str, Literal["black", "white"]] = {"player_0": "black", "player_1": "white"}
AGENTS = {color: agent for agent, color in COLORS.items()}


class raw_env(AECEnv[str, Any, Any]):
    """An agent with two stones to place is selected twice. An illegal action is a ValueError."""

    def __init__(
        self,
        game: str = "connect6",
        *,
        size: int | str | tuple[int, int] | None = None,
        render_mode: str | None = None,
    ) -> None:
        self.metadata = {"name": "inarow_v0", "render_modes": ["ansi", "human"], "is_parallelizable": False}
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f"unknown render mode {render_mode!r}: use ansi or human")
        self.render_mode = render_mode
        self.game = Game(game, size=size)
        self.possible_agents = list(COLORS)
        planes, height, width = self.game.observe().shape
        actions = len(self.game.legal_mask())
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in COLORS}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 4, (height, width, planes), np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in COLORS
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self.game = Game(self.game.name, size=self.game.size)
        self.agents = list(COLORS)
        self.agent_selection = AGENTS[self.game.to_move]
        self.rewards = dict.fromkeys(COLORS, 0.0)
        self._cumulative_rewards = dict.fromkeys(COLORS, 0.0)
        self.terminations = dict.fromkeys(COLORS, False)
        self.truncations = dict.fromkeys(COLORS, False)
        self.infos = {agent: {} for agent in COLORS}

    def observe(self, agent: str) -> Observation:
        mask = self.game.legal_mask() & (COLORS[agent] == self.game.to_move)
        return {"observation": self.game.observe(COLORS[agent]).transpose(1, 2, 0), "action_mask": mask.view(np.int8)}

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.play(str(action))
        self.agent_selection = AGENTS[self.game.to_move]
        if result := self.game.result:
            self.terminations = dict.fromkeys(COLORS, True)
            if result != "draw":
                self.rewards = {agent: 1.0 if color == result else -1.0 for agent, color in COLORS.items()}
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.game)
        return str(self.game) if self.render_mode == "ansi" else None

    def close(self) -> None:
        """It holds nothing to release."""


def env(
    game: str = "connect6",
    *,
    size: int | str | tuple[int, int] | None = None,
    render_mode: str | None = None,
) -> AECEnv[str, Any, Any]:
    """Wrapped as PettingZoo's own board games are: an illegal action ends the game, with -1 for the offender."""
    strict = wrappers.TerminateIllegalWrapper(raw_env(game, size=size, render_mode=render_mode), illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(strict))

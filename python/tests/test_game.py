import copy
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pyspiel
import pytest

import inarow
from inarow import Batch, Game

FORK = "G8 A1 J8 A2 H7 A3 H9 A4"


def test_a_connect6_turn_has_two_stones_and_undo_takes_one():
    game = Game("connect6", moves="K10 a1")
    assert (game.to_move, game.stones_left, game.moves) == ("white", 1, ["K10", "A1"])
    board = game.board()
    assert (board.dtype, board[9, 9], board[0, 0], board.sum()) == (np.int8, 1, 2, 3)
    assert [plane.sum() for plane in game.observe()] == [1, 1, 0, 361]
    game.undo()
    assert len(game.legal_moves()) == 360


def test_renju_has_fouls_threats_a_pass_and_names():
    game = Game("renju", moves=FORK)
    assert game.fouls() == {"H8": "double three"}
    assert game.threats("white") == (1, ["A5"])
    assert "H8" not in game.legal_moves()
    assert list(game.legal_mask()[[game.action("H8"), game.action("pass")]]) == [False, True]
    game.play("pass")
    game.play("A5")
    assert (game.result, game.winning_line[-1], game.legal_moves()) == ("white", "A5", [])
    assert Game("renju", moves="H8 H9 J9").opening_name == "D4 Kagetsu"


def test_an_opening_rule_is_played_by_actions():
    game = Game("gomoku", opening_rule="swap2")
    game.act("place H8 H9 J9")
    assert game.choices[0] == "swap to take Black"
    game.act("swap")
    assert (game.to_move, game.player) == ("white", "first")
    assert pickle.loads(pickle.dumps(game)) == game == eval(repr(game))


@pytest.mark.parametrize(
    ("move", "cause"),
    [("H8", "forbidden"), ("A1", "occupied"), ("Z9", "off the board"), ("I9", "no column I"), ("", "not a vertex")]
    + [
        (None, "not a vertex"),
        (-1, "not an action"),
        (226, "0 to 225"),
        (10**30, "not a vertex"),
        ("\ud800", "vertex"),
    ],
)
def test_a_bad_move_is_named_and_changes_nothing(move, cause):
    game = Game("renju", moves=FORK)
    with pytest.raises(ValueError, match=cause):
        game.play(move)
    assert game == Game("renju", moves=FORK)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Game("go"), "unknown game"),
        (lambda: Game("gomoku", size=-1), "not a size"),
        (lambda: Game("gomoku", size=(99, 9)), "3 to 25"),
        (lambda: Game("connect6", opening_rule="rif"), "one stone a turn"),
        (lambda: Game("connect6", moves="K10 pass"), "may not pass"),
        (lambda: Game().undo(), "no move"),
        (lambda: Batch("gomoku", 0), "invalid n"),
        (lambda: Batch("gomoku", 2).step([0.5, 1]), "whole numbers"),
        (lambda: Batch("gomoku", 2).step([1]), "expected 2"),
        (lambda: inarow.Engine(nodes=-1), "nodes"),
        (lambda: inarow.Engine(depth=3), "depth"),
        (lambda: inarow.Engine().best_turn("H8"), "expected a Game"),
        (lambda: inarow.Engine().best_turn(Game("tictactoe", moves="A1 A2 B1 B2 C1")), "over"),
        (lambda: inarow.read("absent.sgf"), "absent.sgf"),
    ],
)
def test_other_bad_input_is_named(make, cause):
    with pytest.raises(ValueError, match=cause):
        make()


@pytest.mark.parametrize("name", ["connect6", "renju", "caro", "tictactoe", "mnk:7,5,4", "connect:9,9,6,3,2"])
def test_a_game_copies_pickles_and_draws_itself(name):
    rng, game = random.Random(1), Game(name)
    while not game.result and len(game.moves) < 40:
        for twin in [
            game.copy(),
            copy.copy(game),
            copy.deepcopy(game),
            pickle.loads(pickle.dumps(game)),
            eval(repr(game)),
        ]:
            assert (twin, twin.to_move, twin.size) == (game, game.to_move, game.size)
            twin.play(twin.legal_moves()[0])
            assert twin != game
        game.play(rng.choice(game.legal_moves()))
    assert len(str(game).splitlines()) > game.size[1]
    stones = ElementTree.fromstring(game._repr_svg_()).findall("{*}circle[@class='white']")
    assert len(stones) == (game.board() == 2).sum()


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [("gomoku", "gomoku(size=15)"), ("gomoku", "mnk(m=15,n=15,k=5)"), ("mnk:7,5,4", "mnk(m=7,n=5,k=4)")]
    + [("tictactoe", "mnk(m=3,n=3,k=3)")],
)
def test_seeded_games_agree_with_openspiel(ours, theirs):
    for seed in range(60):
        rng, game, state = random.Random(seed), Game(ours), pyspiel.load_game(theirs).new_initial_state()
        while not state.is_terminal():
            assert (game.result, game.to_move) == (None, ["black", "white"][state.current_player()])
            assert list(np.flatnonzero(game.legal_mask())) == state.legal_actions()
            action = rng.choice(state.legal_actions())
            state.apply_action(action)
            game.play(action)
        assert game.result == {1: "black", 0: "draw", -1: "white"}[state.returns()[0]]


@pytest.mark.parametrize(("name", "size"), [("connect6", 7), ("renju", 7), ("tictactoe", 3), ("caro", (8, 6))])
def test_a_batch_agrees_with_single_games(name, size):
    rng, batch, games = np.random.default_rng(1), Batch(name, 8, size=size), [Game(name, size=size) for _ in range(8)]
    ended = 0
    for _ in range(200):
        mask = batch.legal_mask()
        assert (mask == [game.legal_mask() for game in games]).all()
        assert (batch.observe() == [game.observe() for game in games]).all()
        actions = (rng.random(mask.shape) + mask).argmax(axis=1)
        rewards, done = batch.step(actions)
        for index, game in enumerate(games):
            mover = game.to_move
            game.play(actions[index])
            assert (rewards[index], done[index]) == (game.result == mover, game.result is not None)
            games[index] = Game(name, size=size) if game.result else game
        ended += done.sum()
    assert ended > 8


def test_one_illegal_action_stops_the_whole_step():
    batch = Batch("tictactoe", 2)
    batch.step([0, 1])
    before = batch.observe()
    with pytest.raises(ValueError, match="game 1: B1 is occupied"):
        batch.step([4, 1])
    assert (batch.observe() == before).all()

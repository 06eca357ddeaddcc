"""Drives $INAROW through pygomo-lib: a whole game under each rule, then the Yixin commands."""

import os

from pygomo import BoardPosition, EngineClient, Move

SIZE = 15


def start(rule: int, *flags: str) -> EngineClient:
    engine = EngineClient(os.environ["INAROW"], args=["--protocol", "gomocup", *flags])
    assert engine.start(SIZE)
    assert 'name="inarow"' in engine.about()
    engine.set_time(turn_time_ms=1000, match_time_ms=60_000, time_left_ms=60_000)
    engine.set_rule(rule)
    engine.set_threads(1)
    engine.set_memory(64 << 20)
    engine.configure(max_node=5000)
    return engine


def has_five(stones: list[tuple[int, int]], rule: int) -> bool:
    """Whether the last of one side's stones completes a line."""
    x, y = stones[-1]
    for dx, dy in [(1, 0), (0, 1), (1, 1), (1, -1)]:
        run = 1
        for sign in (1, -1):
            step = sign
            while (x + step * dx, y + step * dy) in stones:
                run, step = run + 1, step + sign
        if run == 5 or (run > 5 and rule == 0):
            return True
    return False


def search_beats_random(rule: int) -> None:
    with start(rule, "--seed", "1") as black, start(rule, "--strategy", "random", "--seed", "2") as white:
        moves = [black.begin().move.to_tuple()]
        while not has_five(moves[(len(moves) - 1) % 2 :: 2], rule):
            move = [black, white][len(moves) % 2].turn(moves[-1], timeout=10).move.to_tuple()
            assert move not in moves and all(0 <= index < SIZE for index in move)
            moves.append(move)
        assert len(moves) % 2 == 1


def analysis_commands_work() -> None:
    with start(0, "--seed", "1", "--book", "none") as engine:
        reply = engine.turn("h8")
        assert reply.search_info.pv[0] == reply.move
        assert engine.takeback(reply.move)
        assert engine.restart()
        position = BoardPosition()
        for x in range(4):
            position.add_move(Move((x, 2)), BoardPosition.SELF)
            position.add_move(Move((2 * x, 9)), BoardPosition.OPPONENT)
        win = engine.board(position)
        assert win.move == Move((4, 2)) and win.eval.is_winning()
        position.moves = position.moves[:2]
        engine.board(position, start_thinking=False)
        best = engine.nbest(3)
        assert [info.multipv for info in best.all_info] == [3, 2, 1]
        engine.stop()
        engine.send_raw("YXBALANCETWO 0")
        assert len(engine.receive_raw("coord", timeout=30).split()) == 2


def a_book_move_comes_without_a_search() -> None:
    with start(0, "--seed", "1") as engine:
        reply = engine.turn("h8")
        assert reply.move != Move("h8") and all(0 <= index < SIZE for index in reply.move.to_tuple())
        assert reply.search_info is None


for code in (0, 1, 4):
    search_beats_random(code)
analysis_commands_work()
a_book_move_comes_without_a_search()
print("pygomo-lib played three games and read the analysis")

import json
from pathlib import Path

import chess
import pytest

import neurogames
from neurogames.cli import main
from neurogames.errors import UserError

ROOK = "4k3/8/8/8/8/8/8/4K2R w K -"
PASSANT = "4k3/8/8/3pP3/8/8/8/4K3 w - d6"


def moves(text, sim="chess", **settings):
    Path("file.txt").write_text(text)
    return neurogames.moves(sim=sim, positions="file.txt", **settings)


@pytest.mark.parametrize(
    "rest",
    [
        ' bm O-O; id "no. #1; D1 3";',
        " bm Rh8#",
        ";",
        " 0 1; c0 {odd};",
        " 3 bm e4;",
        " hmvc 0; fmvn 1;",
        " 0 0",
        " 7 9",
        " - -",
    ],
)
@pytest.mark.parametrize("position", [ROOK, PASSANT])
def test_operations_and_odd_counters_leave_the_moves_as_they_are(position, rest):
    (entry,) = moves(position + rest)
    assert sorted(entry["moves"]) == sorted(move.uci() for move in chess.Board(position).legal_moves)
    assert "checks" not in entry


@pytest.mark.parametrize("rest", [" x 1", " 0 1 2", f" 0 1 {ROOK}"])
def test_what_is_no_operation_is_refused(rest):
    with pytest.raises(UserError, match="line 1"):
        moves(ROOK + rest)


@pytest.mark.parametrize(
    "counts", [" 0 1 ;D1 15 ;D2 66 ;D3 1197", " D1 15; D2 66; D3 1,197;", ';id "a";d1 15;perft 2 66;\tD3\t1197 # ok']
)
def test_a_suites_counts_are_checked(counts):
    (entry,) = moves(ROOK + counts)
    assert [tuple(check.values()) for check in entry["checks"]] == [(1, 15, 15), (2, 66, 66), (3, 1197, 1197)]


def test_large_counts_wait_for_their_depth_and_a_wrong_one_fails_the_command(capsys):
    Path("suite.epd").write_text(f"{ROOK} ;D1 15 ;D2 7000000 ;D9 1\n")
    assert main(["moves", "sim=chess", "positions=suite.epd"]) == 0
    assert "1 agree, 0 differ, 2 not checked" in capsys.readouterr().out
    assert main(["moves", "sim=chess", "positions=suite.epd", "depth=2"]) == 1
    assert "depth 2 has 66, but the suite says 7,000,000" in capsys.readouterr().out


def test_any_game_can_have_a_suite():
    assert moves("startpos ;D2 49", "checkers")[0]["checks"] == [{"depth": 2, "expected": 49, "count": 49}]


def test_a_bad_line_is_reported_and_costs_no_other(capsys):
    Path("some.fen").write_text(f"{ROOK}\n\n8/8/8/8/8/8/8/8 w - -\nstartpos\n")
    assert main(["moves", "sim=chess", "positions=some.fen", "--json"]) == 2
    said = capsys.readouterr()
    assert [entry["count"] for entry in json.loads(said.out)] == [15, None, 20]
    assert "error: some.fen, line 3: each side needs exactly one king" in said.err


def test_the_fen_tags_of_games_are_read_and_all_else_is_skipped():
    entries = moves(
        '[Event "Club #2 {b"]\n[GameType "21,B,8,8,N1,0"]\n[FEN "B:W21,22:B1,2"]\n\n1. 1-5 {not\n'
        '[FEN "B:W30:B3"] but} 21-17\n2. 5-9 1/2-1/2\n'
        '[Event "b"] [fen "W:WK10:B1."] *\n'
        '# [FEN "W:W9:B1"]\n'
        '[FEN "W:W28:B1"]\n[GameType "20"]\n*\n'
        '[FEN "W:W28:B1\n'
        "startpos\n",
        "checkers",
    )
    assert [entry["count"] for entry in entries] == [4, 4, None, None, 7]
    assert "line 10: this game has the GameType '20'" in entries[2]["error"]
    assert "line 13" in entries[3]["error"]
    assert [entry["count"] for entry in moves(f'[SetUp "1"]\n[FEN "{ROOK} 0 1"]\n\n1. O-O Ke7 1/2-1/2\n')] == [15]
    with pytest.raises(UserError, match="nor a FEN tag"):
        moves('[Event "a"]\n1. e4 *\n')

"""Time from process start to a proven KRK move and to an explanation, beside Stockfish's `isready`."""

import argparse

from measure import medians, program, until, whole

POSITION = "8/8/3k4/8/8/8/8/KR6 w - - 0 1"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("torres", type=program)
    parser.add_argument("stockfish", type=program)
    parser.add_argument("--rounds", type=int, default=21)
    args = parser.parse_args()
    peer, move, explanation = medians(
        args.rounds,
        lambda: until(args.stockfish, "uci\nisready", "readyok"),
        lambda: until(args.torres, f"uci\nisready\nposition fen {POSITION}\ngo depth 1", "bestmove"),
        lambda: whole([args.torres, "explain", POSITION]),
    )
    if "score mate 15 " not in move.output or "mates in 15" not in explanation.output:
        raise SystemExit("Torres did not prove the mate")
    print(f"Stockfish answers isready: {1000 * peer.seconds:.1f} ms, {peer.peak_mib:.0f} MiB")
    for name, run in (("plays a proven move", move), ("explains a move", explanation)):
        ratio = peer.seconds / run.seconds
        print(f"Torres {name}: {1000 * run.seconds:.1f} ms ({ratio:.1f} times sooner), {run.peak_mib:.0f} MiB")


if __name__ == "__main__":
    main()

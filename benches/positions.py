"""Random positions, for the benchmarks beside this file."""

import random

import chess


def random_position(ending: str, rng: random.Random) -> chess.Board:
    """A legal position of an ending such as KRPvKR, with either side to move and a move to play."""
    white, black = ending.split("v")
    while True:
        board = chess.Board.empty()
        for letter, square in zip(white + black.lower(), rng.sample(chess.SQUARES, len(ending) - 1), strict=True):
            board.set_piece_at(square, chess.Piece.from_symbol(letter))
        board.turn, board.fullmove_number = rng.random() < 0.5, 80
        if board.is_valid() and any(board.legal_moves):
            return board

"""Estimates the tokens in a text with no tokeniser. It errs high, since it guards budgets."""

import re

_PIECE = re.compile(r"[A-Za-z]+|\d|\s+|.", re.DOTALL)


def estimate_tokens(text: str) -> int:
    return sum(map(_cost, _PIECE.findall(text)))


def _cost(piece: str) -> int:
    if piece.isspace():
        return 0 if piece == " " else 1 + len(piece) // 4
    if piece.isascii():
        return (len(piece) + 2) // 3
    return len(piece.encode(errors="replace")) - 1

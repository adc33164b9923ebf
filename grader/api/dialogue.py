"""How an answer is had from a program that reads keys and prints."""

from msgspec import Struct


class Dialogue(Struct, frozen=True):
    """A whole program: a call gives its arguments and keys, and its value is all that is printed."""

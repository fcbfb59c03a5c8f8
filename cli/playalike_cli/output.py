"""Prints a command's result, for a person or for a program."""

from typing import Protocol


class Result(Protocol):
    def describe(self) -> str: ...

    def model_dump_json(self, *, indent: int | None = None) -> str: ...


def show(result: Result, as_json: bool) -> None:
    print(result.model_dump_json(indent=1) if as_json else result.describe())

"""What the functions return. The fields are the keys of the commands' JSON reports."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ._records import Record, Report

Vector = tuple[Fraction, ...]
Range = tuple[Fraction | None, ...]  # (low, high)


@dataclass(frozen=True, repr=False)
class NamedModification(Record):
    name: str
    values: Vector | None
    slacks: Vector | None
    feasible: bool | None
    violation: Fraction | None
    gain: Fraction | None
    gain_range: Range | None


@dataclass(frozen=True, repr=False)
class CheckedAgent(Record):
    """With `enclose`, a figure may be None and have a range instead."""

    name: str
    constraints: tuple[str, ...]
    values: Vector | None
    slacks: Vector | None
    feasible: bool | None
    violation: Fraction | None
    best: Fraction | None
    gap: Fraction | None
    lambda_: Vector | None
    value_ranges: tuple[Range, ...] | None
    slack_ranges: tuple[Range, ...] | None
    violation_range: Range | None
    best_range: Range | None
    gap_range: Range | None
    modifications: tuple[NamedModification, ...] | None


@dataclass(frozen=True, repr=False)
class Check(Report):
    """It is true if the verdict is "equilibrium"."""

    verdict: Literal["equilibrium", "profitable_deviation", "infeasible"]
    eps: Fraction
    violation_eps: Fraction
    agents: tuple[CheckedAgent, ...]

    def __bool__(self) -> bool:
        return self.verdict == "equilibrium"

"""One function for each command. Each takes files or dicts, which are merged, and Inputs."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from . import results
from ._inputs import File, Inputs, Source, choice, run
from ._numbers import Number
from ._records import report

if TYPE_CHECKING:
    from typing_extensions import Unpack


def check(
    *files: Source,
    eps: Number = 0,
    violation_eps: Number | None = None,
    agent: str | None = None,
    cert: File | None = None,
    deviation: File | None = None,
    engine: Literal["columns", "glpk"] = "columns",
    enclose: bool = False,
    **inputs: Unpack[Inputs],
) -> results.Check:
    """Decides exactly whether the policy is a constrained correlated equilibrium, within `eps`.

    `cert` gets a certificate for certeq-verify, and `deviation` each agent's best modification.
    """
    outputs = run(
        "check",
        files,
        inputs,
        {"cert": cert, "deviation": deviation},
        eps=eps,
        violation_eps=violation_eps,
        agent=agent,
        engine=choice("engine", engine, "columns", "glpk"),
        enclose=bool(enclose),
    )
    return report(results.Check, outputs)


def assert_equilibrium(
    *files: Source,
    eps: Number = 0,
    violation_eps: Number | None = None,
    agent: str | None = None,
    enclose: bool = False,
    **inputs: Unpack[Inputs],
) -> results.Check:
    """As `check`, but raises AssertionError, with the deviation in words, unless it passes."""
    __tracebackhide__ = True  # pytest then shows the caller's line
    result = check(
        *files, eps=eps, violation_eps=violation_eps, agent=agent, enclose=enclose, **inputs
    )
    if not result:
        raise AssertionError(str(result))
    return result


def convert(
    *files: Source, output: File, drop_extras: bool = False, **inputs: Unpack[Inputs]
) -> None:
    """Writes the exact instance in the format that the extension of `output` picks."""
    choice("output", Path(output).suffix.lower(), ".json", ".yaml", ".yml", ".nfg", ".npz")
    run("convert", files, inputs, {"output": output}, drop_extras=bool(drop_extras))

"""Turns a function's arguments into one call of the library, and its outputs into files."""

from __future__ import annotations

import json
import operator
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypedDict

from . import _native
from ._errors import InputError
from ._numbers import Number, spell

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

File: TypeAlias = "str | os.PathLike[str]"
Source: TypeAlias = "File | Mapping[str, Any]"
Table: TypeAlias = "ArrayLike | Sequence[Any] | Number"

DOCUMENT_KEYS = {"game", "modifications", "expect", "certificate", "version"}


class Inputs(TypedDict, total=False):
    """The keywords of every function: the arrays of an .npz file, and a few more."""

    rewards: Table
    initial: Table
    transitions: Table
    constraint_rewards: Table
    at_least: Table
    at_most: Table
    slack: Table
    horizon: int
    policy: Table | Source  # a joint table, a file, or what a document has under `policy`
    product: Sequence[Table]  # one table for each agent
    agent_names: Sequence[str]
    state_names: Sequence[str]
    action_names: Sequence[Sequence[str]]
    constraint_names: Sequence[Sequence[str]]
    snap: Number
    jobs: int
    timeout: float


def plain(value: object) -> object:
    """What JSON has for a value that it lacks. NumPy's floats are spelt in their own dtype."""
    if isinstance(value, Mapping):
        return dict(value)
    dtype = getattr(value, "dtype", None)
    if dtype is None:
        return spell(value)
    array: Any = value
    return (array.astype({"f": str, "b": int}.get(dtype.kind, dtype))).tolist()


def as_json(value: object) -> str:
    return json.dumps(value, default=plain, ensure_ascii=False)


def source_of(value: Source, replaces_policy: bool = False) -> _native.Source:
    if isinstance(value, str | os.PathLike):
        name = _native.c_string(os.fsencode(value))
        return _native.Source(name=name, replaces_policy=replaces_policy)
    if not isinstance(value, Mapping):
        raise TypeError(
            f"expected a path or a dict, not {type(value).__name__}; name each array, as in "
            "check(rewards=R, policy=P)"
        )
    if DOCUMENT_KEYS & set(value) or isinstance(value.get("policy"), Mapping):
        text = as_json(value).encode()
        return _native.Source(b"<dict>", text, len(text), replaces_policy=replaces_policy)
    from ._arrays import Arrays

    return Arrays(value, replaces_policy)


def sources_of(files: Sequence[Source], arrays: dict[str, Any]) -> list[_native.Source]:
    sources = [source_of(file) for file in files]
    for key, stem in ("product", "policy"), ("action_names", "action_names"):
        arrays.update({f"{stem}_{m}": table for m, table in enumerate(arrays.pop(key, ()))})
    has_policy = any(re.fullmatch(r"policy(_\d+)?", name) for name in arrays)
    replacement = []
    if isinstance(arrays.get("policy"), str | os.PathLike | Mapping):
        if "policy_0" in arrays:
            raise InputError("there is both a policy and a product; keep one")
        policy, has_policy = arrays.pop("policy"), False
        replacement = [
            source_of({"policy": policy} if isinstance(policy, Mapping) else policy, True)
        ]
    if arrays:
        sources.append(source_of(arrays, has_policy))
    if not sources:
        raise InputError("there is no game; pass a file, or arrays such as rewards=R")
    return sources + replacement


def count(name: str, value: int | None, least: int = 1, bits: int = 64) -> int | None:
    if value is not None and not least <= operator.index(value) < 2**bits:
        raise InputError(f"{name}: give a whole number from {least} to 2**{bits} - 1")
    return None if value is None else operator.index(value)


def choice(name: str, value: str, *choices: str) -> str:
    if value not in choices:
        raise InputError(f"{name}: choose {' or '.join(choices)}, not {value!r}")
    return value


def write_whole(path: File, content: bytes) -> None:
    target = Path(os.path.realpath(path))
    if target.exists() and not target.is_file():
        target.write_bytes(content)
        return
    temporary = target.with_name(f".certeq-{os.urandom(6).hex()}")
    try:
        temporary.write_bytes(content)
        temporary.replace(target)
    except OSError as error:
        raise type(error)(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        temporary.unlink(missing_ok=True)


def run(
    command: str,
    files: Sequence[Source],
    inputs: Inputs,
    writes: Mapping[str, File | None],
    **settings: object,
) -> dict[str, bytes]:
    """`writes` maps outputs to paths. The library gets each one's extension, as a setting."""
    arrays: dict[str, Any] = {key: value for key, value in inputs.items() if value is not None}
    settings["snap"] = arrays.pop("snap", None)
    jobs = min(count("jobs", arrays.pop("jobs", None)) or 0, 2**16)
    timeout = arrays.pop("timeout", None)
    if timeout is not None and not timeout > 0:
        raise InputError("timeout: give a positive number of seconds")
    paths = {name: path for name, path in writes.items() if path is not None}
    sources = sources_of(files, arrays)
    used = [os.path.realpath(os.fsdecode(source.name)) for source in sources]
    for name, path in paths.items():
        if os.path.realpath(path) in used:
            raise InputError(f"{name}: this call already uses {path}; name another file")
        used.append(os.path.realpath(path))
        settings[name] = Path(path).suffix.lower()
        if settings[name] in (".nfg", ".npz") and command != "convert":
            raise InputError(
                f"{name}: only convert writes {settings[name]} files; use another name"
            )
    words = {
        name: str(value) if isinstance(value, bool) else spell(value)
        for name, value in settings.items()
        if value is not None
    }
    outputs = _native.call(command, sources, words, jobs, float(timeout or 0))
    for name, path in paths.items():
        write_whole(path, outputs[name])
    return outputs

"""How often the default solver succeeds, how far it goes, and what Algorithm 1 costs."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from measure import Bench, duration, row, table

GAMES = 100
SIZE_KEYS = ("agents", "actions", "states", "horizon", "constraints", "branching")
FAMILIES = {
    "3×3": (2, 3, 1, 1, 1, 1),
    "3×3×3, 2 constraints": (3, 3, 1, 1, 2, 1),
    "2×2, 3 states, 3 steps": (2, 2, 3, 3, 1, 3),
    "3×3, 5 states, 5 steps": (2, 3, 5, 5, 1, 5),
    "3×3, 8 states, 5 steps, sparse": (2, 3, 8, 5, 1, 2),
}
LARGE = {
    "3×3, 20 states, 5 steps": ((2, 3, 20, 5, 1, 5), 10),
    "3×3, 100 states, 5 steps": ((2, 3, 100, 5, 1, 5), 10),
    "4×4, 20 states, 10 steps, 2 constraints": ((2, 4, 20, 10, 2, 5), 10),
    "4×4, 100 states, 10 steps, 2 constraints": ((2, 4, 100, 10, 2, 5), 3),
}
PRIMAL_DUAL = ("--method", "primal-dual", "--iterations")
Size = tuple[int, ...]


def garnet(bench: Bench, size: Size, index: int) -> str:
    sizes = dict(zip(SIZE_KEYS, size, strict=True))
    return bench.generate("garnet", seed=1000 * bench.seed + index, **sizes)


def depth(table: Any) -> int:
    return 1 + depth(table[0]) if isinstance(table, list) else 0


def zeros(table: Any) -> Any:
    return [zeros(part) for part in table] if isinstance(table, list) else 0


def free_first_action(costs: Any, later_agents: int) -> Any:
    if depth(costs) == later_agents + 1:
        return [zeros(costs[0]), *costs[1:]]
    return [free_first_action(part, later_agents) for part in costs]


def safe_garnet(bench: Bench, size: Size, index: int) -> str:
    """Each agent's first action costs nothing, so Slater's condition holds at every policy and an
    equilibrium exists. Budgets are halved, so that they still bind."""
    path = bench.folder / garnet(bench, size, index)
    document = json.loads(path.read_text(), parse_float=str)
    agents = document["game"]["agents"]
    for place, agent in enumerate(agents):
        for budget in agent["constraints"]:
            budget["reward"] = free_first_action(budget["reward"], len(agents) - 1 - place)
            budget["at_most"] = str(Fraction(budget["at_most"]) / 2)
    path.write_text(json.dumps(document))
    return path.name


def solve(bench: Bench, game: str, *options: object) -> tuple[int, float, str]:
    command = bench.command(["certeq", "solve", game, "--json", "--jobs=1", *options])
    start = time.perf_counter()
    done = subprocess.run(command, cwd=bench.folder, capture_output=True, text=True, check=False)
    return done.returncode, time.perf_counter() - start, done.stdout


def success(bench: Bench, title: str, make: Callable[[Bench, Size, int], str]) -> None:
    """Algorithm 1 is slower if it times out when it is given the solver's time."""
    table(title, ["Family", "Certified", "and sooner than 10,000 iterates", "Exact", "Median time"])
    for name, size in FAMILIES.items():
        certified = sooner = exact = 0
        seconds = []
        for index in range(GAMES):
            game = make(bench, size, index)
            status, spent, report = solve(bench, game, "-o", "policy.json")
            seconds.append(spent)
            if status == 0:
                certified += 1
                exact += all(
                    a["gap"] == a["violation"] == "0" for a in json.loads(report)["agents"]
                )
                sooner += solve(bench, game, *PRIMAL_DUAL, 10000, "--timeout", spent)[0] == 3
        row(name, f"{certified} of {GAMES}", sooner, exact, duration(statistics.median(seconds)))


def reach(bench: Bench) -> None:
    table("Larger games", ["Game", "Certified", "Median time", "Longest"])
    for name, (size, count) in LARGE.items():
        options = ("-o", "policy.json", "--timeout", bench.limit)
        runs = [solve(bench, garnet(bench, size, index), *options) for index in range(count)]
        seconds = [spent for _, spent, _ in runs]
        certified = sum(status == 0 for status, _, _ in runs)
        row(
            name,
            f"{certified} of {count}",
            *map(duration, (statistics.median(seconds), max(seconds))),
        )


def flatness(bench: Bench) -> None:
    heads = ["Game", "T", "Algorithm 1, an iterate", "audit, an iterate", "audit, memory"]
    table("Algorithm 1 and audit", heads)
    for name in ("3×3", "3×3, 5 states, 5 steps"):
        game = garnet(bench, FAMILIES[name], 0)
        for count in (1000, 10000):
            ran = bench.time("certeq", "solve", game, *PRIMAL_DUAL, count, "--trace", "run.jsonl")
            read = bench.time("certeq", "audit", game, "--trace", "run.jsonl")
            each = [f"{1e6 * run.seconds / count:.0f} µs" for run in (ran, read)]
            row(name, f"{count:,}", *each, f"{read.mebibytes:.1f} MiB")


def run(bench: Bench) -> None:
    success(bench, "The default solver, on games as generated", garnet)
    success(bench, "The default solver, on games with a safe action", safe_garnet)
    flatness(bench)
    reach(bench)

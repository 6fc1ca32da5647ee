"""The smallest instances of every family, where start-up is most of the time."""

from measure import Bench, duration, row, table, times
from solvers import Problem, require_solvers

FAMILIES = [
    "garnet",
    "counts",
    "decimals",
    "varying",
    "memory",
    "trio",
    "quartet",
    "queue",
    "gridworld",
]
SIZES = [(1, 1), (2, 2), (4, 3)]


def run(bench: Bench) -> None:
    require_solvers()
    table(
        "The tiniest instances",
        ["States × steps", "Closest family", "certeq", "Faster exact solver", "Ratio"],
    )
    for states, steps in SIZES:
        results = []
        for family in FAMILIES:
            problem = Problem(bench, bench.generate(family, states=states, horizon=steps))
            ours, theirs = (
                problem.certeq.seconds,
                min(problem.qsopt().seconds, problem.soplex().seconds),
            )
            results.append((theirs / ours, family, ours, theirs))
        ratio, family, ours, theirs = min(results)
        row(f"{states} × {steps}", family, duration(ours), duration(theirs), times(ratio))

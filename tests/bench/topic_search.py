"""The rate of a search against a shell loop, and certeq test on many cases."""

import shutil

from measure import Bench, duration, row, table, times

# Each named property is soon found, so its expression is timed with a last term that fails: on
# a key that is as dear as any other in it, so that it is computed last.
PROPERTIES = {
    "theorem-1.2": "all(feasible) and gap > 0 and all(deterministic_best <= values[0])"
    " and deterministic_best + values[0] > 99",
    "history-matters": "horizon > 1 and deterministic_best > markov_deterministic_best + 99",
    "no-slater": "slater_slack == 99",
    "tight-lambda-bound": "slater_slack > 0 and max(lambda_max / lambda_bound) >= 99",
    "violates-15": "constraint_count > 0 and violates_15 and not violates_15",
    "all of check": "gap > 99",
}
SIZES = ["--agents=2-2", "--actions=2-2", "--states=1", "--constraints=1-2"]
LOOP = 300


def rates(bench: Bench) -> None:
    bench.call(
        "certeq",
        "search",
        "--for=all(feasible)",
        *SIZES,
        "--steps=1",
        "--no-shrink",
        "-o",
        "one.yaml",
    )
    program = bench.command(["certeq"])[0]
    loop = f'for i in $(seq {LOOP}); do "$0" check one.yaml; done'
    base = LOOP / bench.time("sh", "-c", loop, program).seconds
    table(
        f"Instances a second on 2×2 games; a shell loop over check does {base:,.0f}",
        ["Property", "Steps", "One thread", "Over the loop", "All threads", "Over the loop"],
    )
    for name, expression in PROPERTIES.items():
        steps = 2 if name == "history-matters" else 1
        tries = 200 if name == "violates-15" else 40000
        words = ["certeq", "search", "--for", expression, *SIZES, f"--steps={steps}-{steps}"]
        cells: list[object] = []
        for jobs in (["--jobs=1"], []):
            measured = bench.time(*words, f"--tries={tries}", f"--seed={bench.seed}", *jobs)
            assert measured.status == 1, name
            cells += [f"{tries / measured.seconds:,.0f}", times(tries / measured.seconds / base)]
        row(name, steps, *cells)


def many_cases(bench: Bench) -> None:
    table("certeq test on copies of a case with a full expect", ["Cases", "Time, memory", "Ratio"])
    first = None
    for count in (1000, 10000):
        folder = bench.folder / f"cases-{count}"
        folder.mkdir()
        for i in range(count):
            shutil.copy(bench.folder / "one.yaml", folder / f"{i}.yaml")
        measured = bench.time("certeq", "test", folder)
        assert measured.status == 0
        first = first or measured.seconds
        row(f"{count:,}", measured, f"{measured.seconds / first:.1f}×")


def shrinking(bench: Bench) -> None:
    table("certeq shrink --for 'gap > 0 and max(lambda) > 0'", ["States × steps", "Time"])
    for states, steps in ((10, 5), (100, 10)):
        name = bench.generate("garnet", states=states, horizon=steps)
        measured = bench.time("certeq", "shrink", name, "--for=gap > 0 and max(lambda) > 0")
        assert measured.status == 0
        row(f"{states} × {steps}", duration(measured.seconds))


def run(bench: Bench) -> None:
    rates(bench)
    many_cases(bench)
    shrinking(bench)

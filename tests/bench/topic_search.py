"""The rate of a search against a shell loop, and certeq test on many cases."""

import resource
import subprocess
import time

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


def rate(bench: Bench, count: int, status: int, *words: object) -> tuple[float, float]:
    """Instances for each second of processor time, and of the clock's."""

    def clocks() -> tuple[float, float]:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime, time.perf_counter()

    start = clocks()
    done = subprocess.run(bench.command(words), cwd=bench.folder, capture_output=True, check=False)
    end = clocks()
    assert done.returncode == status, done.stderr
    return count / (end[0] - start[0]), count / (end[1] - start[1])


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
    loop = f'for i in $(seq {LOOP}); do "$0" check one.yaml || [ $? = 1 ] || exit; done'
    base = rate(bench, LOOP, 0, "sh", "-c", loop, program)
    table(
        f"Searching 2×2 games; a shell loop over check does {base[0]:,.0f} a processor second",
        ["Property", "Steps", "A processor second", "Over the loop", "All threads, by the clock"],
    )
    for name, expression in PROPERTIES.items():
        steps = 2 if name == "history-matters" else 1
        tries = 200 if name == "violates-15" else 40000
        words = ["certeq", "search", "--for", expression, *SIZES, f"--steps={steps}-{steps}"]
        words += [f"--tries={tries}", f"--seed={bench.seed}"]
        one, every = rate(bench, tries, 1, *words, "--jobs=1")[0], rate(bench, tries, 1, *words)[1]
        row(name, steps, f"{one:,.0f}", times(one / base[0]), times(every / base[1]))


def many_cases(bench: Bench) -> None:
    table(
        "certeq test on copies of a case that expects a verdict and a gap",
        ["Cases", "Time, memory", "Ratio"],
    )
    first = None
    case = (bench.folder / "one.yaml").read_text().split("      lambda:")[0]
    for count in (1000, 10000):
        folder = bench.folder / f"cases-{count}"
        folder.mkdir()
        for i in range(count):
            (folder / f"{i}.yaml").write_text(case)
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

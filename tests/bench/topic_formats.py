"""Each format against JSON, and Python against the command, on the same instance.

The second table needs the package certeq to be installed in the Python that runs this.
"""

import importlib.util
import json
import statistics
import time
from collections.abc import Callable
from typing import Any

from measure import ENOUGH_SECONDS, MOST_RUNS, Bench, duration, row, table, times

SIZES = {
    "tiny": {"states": 1, "horizon": 1, "actions": 2},
    "100 × 10": {"states": 100, "horizon": 10},
    "1,000 × 10": {"states": 1000, "horizon": 10},
}


def converted(bench: Bench, document: str, extension: str) -> str:
    name = document.removesuffix(".json") + extension
    bench.call("certeq", "convert", document, "-o", name)
    return name


def formats(bench: Bench) -> None:
    def compare(label: str, document: str, extension: str, *more: str) -> None:
        other = converted(bench, document, extension)
        runs = [bench.time("certeq", "check", name, *more, "--json") for name in (document, other)]
        assert json.loads(runs[0].output)["agents"] == json.loads(runs[1].output)["agents"]
        written = bench.time("certeq", "convert", document, "-o", other)
        ratio = times(runs[1].seconds / runs[0].seconds)
        row(f"{label}, `{extension}`", *runs, ratio, written)

    table("Formats", ["Game", "`check` on JSON", "On the format", "Time", "`convert` to it"])
    for label, sizes in SIZES.items():
        compare(label, bench.generate("garnet", **sizes), ".npz")
    for actions in 2, 100, 320:
        rewards = [[(i * 7919 + j * 31) % 1009 for j in range(actions)] for i in range(actions)]
        game = {"game": {"agents": [{"actions": actions, "reward": rewards}] * 2}}
        pure = {"policy": {"product": [[1] + [0] * (actions - 1)] * 2}}
        for name, content in ("matrix.json", game), ("pure.json", pure):
            (bench.folder / name).write_text(json.dumps(content))
        compare(f"{actions} × {actions} actions", "matrix.json", ".nfg", "pure.json")


def seconds_of(call: Callable[..., object], *files: object, **arrays: Any) -> float:
    runs: list[float] = []
    while len(runs) < 3 or (len(runs) < MOST_RUNS and sum(runs) < ENOUGH_SECONDS):
        start = time.perf_counter()
        call(*files, **arrays)
        runs.append(time.perf_counter() - start)
    return statistics.median(runs)


def python(bench: Bench) -> None:
    import certeq
    import numpy as np

    heads = ["Game", "`certeq check` on `.npz`", "Python, the file", "Python, its arrays"]
    table("Python", heads)
    random = np.random.default_rng(bench.seed)
    np.savez(
        bench.folder / "dense.npz",
        horizon=5,
        initial=random.dirichlet(np.ones(200)),
        transitions=random.dirichlet(np.ones(200), (200, 4, 4)),
        rewards=random.random((2, 200, 4, 4)),
        policy=random.dirichlet(np.ones(16), (5, 200)).reshape(5, 200, 4, 4),
    )
    files = {
        label: converted(bench, bench.generate("garnet", **sizes), ".npz")
        for label, sizes in SIZES.items()
    }
    for label, name in (files | {"200 × 5, dense random floats": "dense.npz"}).items():
        path = bench.folder / name
        command = bench.time("certeq", "check", path, "--json")
        assert certeq.check(path).json == command.output
        calls = seconds_of(certeq.check, path), seconds_of(certeq.check, **np.load(path))
        cells = [f"{duration(each)}, {each / command.seconds:.2f}×" for each in calls]
        row(label, duration(command.seconds), *cells)


def run(bench: Bench) -> None:
    formats(bench)
    if importlib.util.find_spec("certeq"):
        python(bench)
    else:
        print("\nPython is not timed, since the package certeq is not installed.")

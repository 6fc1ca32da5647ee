"""What an account costs beside the check that it explains."""

from measure import Bench, row, table, times

SIZES = [(4, 3), (16, 5), (100, 10), (1000, 10)]


def run(bench: Bench) -> None:
    table("Accounts", ["Family", "States × steps", "check", "explain", "Ratio", "Page"])
    for family in ["garnet", "queue"]:
        for states, steps in SIZES:
            game = bench.generate(family, states=states, horizon=steps)
            check = bench.time("certeq", "check", game)
            explain = bench.time("certeq", "explain", game, "-o", "account.html")
            page = (bench.folder / "account.html").stat().st_size if explain.status == 0 else 0
            ratio = times(explain.seconds / check.seconds)
            row(family, f"{states} × {steps}", check, explain, ratio, f"{page / 1024:.0f} KiB")

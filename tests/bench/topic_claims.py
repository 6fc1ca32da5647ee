"""`claims`, `region` and `enumerate`, as multiples of `check` on the same instance."""

import json
import random

from measure import Bench, duration, row, table, times

DUALITY = ["claims", "--claim", "theorem-2,lemma-e.1,lambda-box"]
TASKS = [
    (DUALITY, {"states": 100, "horizon": 10}),
    ([*DUALITY, "--json"], {"states": 100, "horizon": 10}),
    (["claims"], {"states": 100, "horizon": 10}),
    (["claims"], {"states": 2, "horizon": 2, "actions": 2, "constraints": 1}),
    (["region"], {"states": 10, "horizon": 5, "constraints": 1}),
    (["region"], {"states": 2, "horizon": 2, "actions": 2, "constraints": 2}),
    (["region"], {"states": 30, "horizon": 10, "constraints": 1}),
    (["region"], {"states": 300, "horizon": 30, "constraints": 1}),
    (["enumerate"], {"states": 1, "horizon": 2, "actions": 2}),
    (["enumerate", "--best", "--class", "markov"], {"states": 10, "horizon": 5, "constraints": 1}),
]
GAMES = 8


def three_steps(rng: random.Random, denominator: int) -> str:
    """A game with 2^292 deterministic modifications, whose constraint pulls against its reward."""

    def shares(count: int) -> list[str]:
        cuts = [0, *sorted(rng.sample(range(1, denominator), count - 1)), denominator]
        return [f"{cuts[i + 1] - cuts[i]}/{denominator}" for i in range(count)]

    reward = [[[rng.randrange(10) for _ in "ab"] for _ in "ab"] for _ in "st"]
    cost = [[[r + rng.randrange(5) for r in line] for line in state] for state in reward]
    budget = f"{3 * sum(c for state in cost for line in state for c in line)}/8"
    first = {"actions": 2, "reward": reward, "constraints": [{"reward": cost, "at_most": budget}]}
    game = {
        "horizon": 3,
        "states": 2,
        "initial": shares(2),
        "transitions": [[[shares(2) for _ in "ab"] for _ in "ab"] for _ in "st"],
        "agents": [first, {"actions": 2, "reward": 0}],
    }
    joint = [[play[:2], play[2:]] for play in (shares(4), shares(4))]
    return json.dumps({"game": game, "policy": {"joint": joint}})


def run(bench: Bench) -> None:
    table("Beside check", ["command", "garnet", "time", "over check", "exit"])
    for words, sizes in TASKS:
        game = bench.generate("garnet", **sizes)
        base, own = bench.time("certeq", "check", game), bench.time("certeq", *words, game)
        size = ", ".join(f"{key} {value}" for key, value in sizes.items())
        row(" ".join(words), size, own, times(own.seconds / base.seconds), own.status)
    table("enumerate --best on three steps", ["probabilities", "decided", "slowest"])
    rng = random.Random(bench.seed)
    for denominator in (10, 20, 100):
        runs = []
        for _ in range(GAMES):
            (bench.folder / "three.json").write_text(three_steps(rng, denominator))
            runs.append(bench.time("certeq", "enumerate", "--best", "three.json"))
        decided = sum(each.status == 0 for each in runs)
        row(f"k/{denominator}", f"{decided} of {GAMES}", duration(max(r.seconds for r in runs)))

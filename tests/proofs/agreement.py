"""agreement.py BUILD: runs the proved rule beside certeq-verify, and fails if they differ.

proofs/check calls it, once BUILD/proofs holds the compiled theory and the extracted rule.
"""

import copy
import itertools
import json
import math
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, replace
from fractions import Fraction
from pathlib import Path

import games
from changes import CHANGES
from terms import Translation, as_coq, as_words

BUILD = Path(sys.argv[1])
WORK = BUILD / "proofs"
CASES = Path(__file__).parents[2] / "cases"
KERNEL_SIZE = 100  # the largest case that Coq itself runs, in steps x states x joint actions
VARIED_SIZE = 2000  # a larger one is run only with its own certificate, at three values of eps
TINY = Fraction(1, 10**40)

VERDICTS = {
    "equilibrium": "Equilibrium",
    "profitable_deviation": "ProfitableDeviation",
    "infeasible": "Infeasible",
}
# Each must come up, or the run has not shown that the two agree on it.
REFUSALS = [
    "a multiplier is negative",
    "one multiplier for each",
    "a weight is negative",
    "the weights do not sum to 1",
    "a witness has at most",
    "the witness breaks a constraint",
    "the ray does not show",
    "they decide nothing",
    "play needs one entry",
    "the list needs one action",
    "this node is listed twice",
    "no modification reaches this node",
    "this agent is listed twice",
    "there is no evidence",
    "nothing is played",
]


@dataclass
class Question:
    name: str
    path: Path  # what certeq-verify reads; the rule reads the translation
    game: Translation
    entries: list
    eps: Fraction = Fraction(0)
    violation_eps: Fraction = Fraction(0)
    agent: str | None = None

    def options(self):
        tolerances = ["--eps", str(self.eps), "--violation-eps", str(self.violation_eps)]
        return tolerances + (["--agent", self.agent] if self.agent else [])

    def arguments(self):
        return self.game.arguments(self.entries, self.eps, self.violation_eps, self.agent)


def run(*command, given=None, statuses=(0,)):
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    if done.returncode not in statuses:
        sys.exit(f"{' '.join(map(str, command))} exited {done.returncode}\n{done.stderr}")
    return done


def saved(name, document):
    (WORK / name).write_text(json.dumps(document, ensure_ascii=False))
    return WORK / name


def rationals(texts):
    return [Fraction(text) for text in texts]


def ask_checker(question):
    """The verdict with each agent's values and bounds on best, or None; and any message."""
    certificate = saved("certificate.json", {"certificate": {"agents": question.entries}})
    command = [BUILD / "certeq-verify", question.path, certificate, "--json", *question.options()]
    done = run(*command, statuses=(0, 1, 2, 4))
    if done.returncode > 1:
        return None, done.stderr
    report, found = json.loads(done.stdout), []
    for agent in report["agents"]:
        values = rationals(agent["values"])
        gaps = agent.get("gap_range") or ([] if agent["gap"] is None else [agent["gap"]] * 2)
        found.append((values, [values[0] + gap for gap in rationals(gaps)]))
    return (report["verdict"], found), ""


def ask_rule(question):
    answer = json.loads(run(WORK / "rule", given=" ".join(as_words(question.arguments()))).stdout)
    return answer and (answer[0], [(rationals(v), rationals(best)) for v, best in answer[1]])


def compare(question, seen):
    (theirs, message), ours = ask_checker(question), ask_rule(question)
    if theirs != ours:
        sys.exit(
            f"They differ on {question.name}, with {question.path} {WORK / 'certificate.json'} "
            f"{' '.join(question.options())}\ncerteq-verify: {theirs or message}\nthe rule: {ours}"
        )
    outcome = ours[0] if ours else next((r for r in REFUSALS if r in message), None)
    if outcome is None:
        sys.exit(f"{question.name}: certeq-verify refused for a reason not foreseen: {message}")
    seen[outcome] += 1
    return ours


def certify(path, *options):
    out = WORK / "written.json"
    run(BUILD / "certeq", "check", path, "--cert", out, *options, statuses=(0, 1))
    return json.loads(out.read_text())["certificate"]["agents"]


def violations(question, found):
    for agent, (values, _) in zip(question.game.document["game"]["agents"], found, strict=True):
        for limit, value in zip(agent.get("constraints", []), values[1:], strict=True):
            floor = "at_least" in limit
            yield (
                Fraction(limit["at_least"]) - value if floor else value - Fraction(limit["at_most"])
            )


def variations(question, found):
    """The same question at the edges of its tolerances, and with changed certificates."""
    game, entries, rng = question.game, question.entries, random.Random(question.name)
    gap = max([Fraction(0)] + [best[0] - values[0] for values, best in found if best])
    violation = max([Fraction(0), *violations(question, found)])
    edge = replace(question, eps=gap, violation_eps=violation)
    yield edge
    yield replace(edge, eps=max(gap - TINY, Fraction(0)))
    yield replace(edge, violation_eps=max(violation - TINY, Fraction(0)))
    yield replace(edge, entries=entries[::-1])
    yield replace(edge, entries=entries[1:])
    yield replace(edge, entries=entries + entries[:1])
    yield replace(edge, entries=entries[-1:], agent=entries[-1]["name"], eps=Fraction(0))
    loose = ["--enclose", "--eps", "1/100", "--violation-eps", str(violation)]
    yield replace(edge, entries=certify(question.path, *loose), eps=Fraction(1, 100))
    for change in CHANGES:
        changed = copy.deepcopy(entries)
        try:
            change(rng.choice(changed), game, rng)
        except LookupError:
            continue
        name = f"{question.name}, {change.__name__}"
        yield replace(edge, name=name, entries=changed, eps=gap * rng.choice([0, 1, 1, 3]))
    if game.document["policy"].get("history"):  # without one row, which an agent may reach
        document = copy.deepcopy({key: game.document[key] for key in ("game", "policy")})
        rng.choice(document["policy"]["history"])["play"] = 0
        yield replace(edge, path=saved("partial.json", document), game=Translation(document))


def examine(name, path, seen):
    """Returns the question on certeq's own certificate, and the answer to it."""
    run(BUILD / "certeq", "convert", path, "-o", WORK / "converted.json")
    document = json.loads((WORK / "converted.json").read_text())
    if "policy" not in document:
        print(f"{name} has no policy, so no certificate")
        return None
    question = Question(name, path, Translation(document), certify(path))
    answer = compare(question, seen)
    if answer is None:
        sys.exit(f"{name}: both reject the certificate that certeq wrote")
    count = None if size(question.game) <= VARIED_SIZE else 2
    for variation in itertools.islice(variations(question, answer[1]), count):
        compare(variation, seen)
    return question, answer


def confirm_in_coq(answered):
    """Coq's own evaluation must give the same verdicts and figures, without extraction."""
    lines = ["From Certeq Require Import Documents."]
    for question, (verdict, found) in answered:
        figures = [values + best for values, best in found]
        lines += [
            f"Goal figures (verify {' '.join(map(as_coq, question.arguments()))})",
            f"  = Some ({VERDICTS[verdict]}, {as_coq(figures)}).",
            "Proof. vm_compute. reflexivity. Qed.",
        ]
    (WORK / "Cases.v").write_text("\n".join(lines) + "\n")
    run("coqc", "-Q", WORK, "Certeq", WORK / "Cases.v")


def size(game):
    return game.horizon * len(game.states) * math.prod(map(len, game.actions))


def main():
    sys.set_int_max_str_digits(0)
    seen = Counter()
    paths = sorted(path for path in CASES.rglob("*") if path.suffix in (".json", ".yaml", ".yml"))
    cases = [answered for path in paths if (answered := examine(path.name, path, seen))]
    generated = [
        examine(name, saved("game.json", document), seen)
        for name, document in games.documents(BUILD / "certeq", WORK / "generated.json")
    ]
    small = [case for case in cases if size(case[0].game) <= KERNEL_SIZE]
    confirm_in_coq(small)
    for outcome in [*VERDICTS, *REFUSALS]:
        print(f"{seen[outcome]:6} {'' if outcome in VERDICTS else 'rejected: '}{outcome}")
    if not small or not all(seen[outcome] for outcome in [*VERDICTS, *REFUSALS]):
        sys.exit("some outcome never came up")
    print(
        f"The rule and certeq-verify agree on {seen.total()} certificates, for {len(cases)} cases "
        f"and {len(generated)} generated games. Coq itself confirms {len(small)} of the cases."
    )


if __name__ == "__main__":
    main()

"""The LP solvers that certeq is timed against. They must be on the PATH."""

import json
import re
import shutil
import sys
from dataclasses import dataclass
from fractions import Fraction

from measure import Bench, Measurement

SOPLEX_EXACT = """int:readmode = 1
int:solvemode = 2
int:syncmode = 1
int:checkmode = 2
real:feastol = 0
real:opttol = 0
"""

if hasattr(sys, "set_int_max_str_digits"):
    sys.set_int_max_str_digits(0)


def require_solvers() -> None:
    for program, source in [
        ("esolver", "Debian's qsopt-ex"),
        ("soplex", "conda-forge's soplex"),
        ("highs", "conda-forge's highs"),
    ]:
        if not shutil.which(program):
            sys.exit(f"{program} is not on the PATH; install {source}")


@dataclass
class Problem:
    """One agent's deviation problem, as a document and as an LP."""

    bench: Bench
    document: str
    agent: int = 1

    def __post_init__(self) -> None:
        self.certeq = self.bench.time(
            "certeq", "check", self.document, "--agent", self.agent, "--json"
        )
        self.best = Fraction(json.loads(self.certeq.output)["agents"][0]["best"])
        self.bench.call(
            "certeq",
            "convert",
            self.document,
            "--agent",
            self.agent,
            "--fractions",
            "-o",
            "exact.lp",
        )

    def _read(self, name: str) -> str:
        return (self.bench.folder / name).read_text()

    def _confirm(self, solver: str, agrees: bool) -> None:
        if not agrees:
            sys.exit(f"{solver} and certeq disagree on {self.document}")

    def qsopt(self) -> Measurement:
        run = self.bench.time("esolver", "-L", "-O", "qsopt.sol", "exact.lp")
        if run.status is not None:
            value = re.search(r"Value = (\S+)", self._read("qsopt.sol"))
            self._confirm("QSopt_ex", value is not None and Fraction(value[1]) == self.best)
        return run

    def soplex(self) -> Measurement:
        """It prints no exact optimum, so that is computed from its solution."""
        (self.bench.folder / "exact.set").write_text(SOPLEX_EXACT)
        run = self.bench.time("soplex", "--loadset=exact.set", "-X=soplex.sol", "exact.lp")
        if run.status is not None:
            solution = dict(re.findall(r"^(\w+)\t(\S+)$", self._read("soplex.sol"), re.MULTILINE))
            objective = self._read("exact.lp").split("Subject To")[0]
            terms = re.findall(r"([+-]) (\S+) (y\w+)", objective)
            value = sum(
                Fraction(sign + cost) * Fraction(solution.get(name, 0))
                for sign, cost, name in terms
            )
            self._confirm("SoPlex", value == self.best)
        return run

    def highs(self) -> Measurement:
        """It gets the same LP rounded to doubles, which is the quickest for it to read."""
        rounded = re.sub(r"\d+/\d+", lambda q: repr(float(Fraction(q[0]))), self._read("exact.lp"))
        (self.bench.folder / "rounded.lp").write_text(rounded)
        run = self.bench.time("highs", "rounded.lp")
        if run.status is not None:
            value = re.search(r"Objective value\s*:\s*(\S+)", run.output)
            self._confirm("HiGHS", value is not None and abs(float(value[1]) - self.best) < 1e-4)
        return run

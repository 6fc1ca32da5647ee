"""Breaks the checker on purpose, one condition at a time, and confirms that a test fails for each.

Run it from the top of the project, after ./setup test. It takes a few minutes.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

SOURCES = sorted(Path("src/verify").glob("*.c"))
COMPILE = ["cc", "-std=c11", "-D_XOPEN_SOURCE=700", "-w", "-Isrc", "-Iinclude"]
SUITES = ["checker/*", "engines/agree_*", "limits/on_numbers", "enclose/contains*"]
COMPARISONS = {" < 0": " <= 0", " <= 0": " < 0", " > 0": " >= 0", " >= 0": " > 0"}

# Changes that cannot alter any result, with the reason.
EQUIVALENT = {
    "constraint->sense <= 0": "a sense is never 0",
    "mpq_cmp(found->slacks[j], found->violation) <= 0": "an equal slack gives the same least one",
    "mpz_cmp(earns, best) >= 0": "an equal action gives the same greatest value",
    "if (0 && (table->source == source": "it only saves scaling a table again",
    "if (0 && (!mpz_sgn(flow[joint])": "it only saves adding zeros",
}


def closing(text: str, start: int) -> int:
    """The index of the bracket that closes the one at `start`."""
    depth = 0
    for at in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        if not depth:
            return at
    raise ValueError("unbalanced brackets")


def mutants(text: str) -> Iterator[tuple[int, str]]:
    """Each `if` made false, each of its alternatives dropped, and each sign test moved by a hair."""
    for match in re.finditer(r"\bif \(", text):
        start, end = match.end(), closing(text, match.end() - 1)
        yield start, f"{text[:start]}0 && ({text[start:end]}){text[end:]}"
        for either in re.finditer(r"\|\|\s", text[start:end]):
            at = start + either.end()
            yield at, f"{text[:at]}0 && {text[at:]}"
    for match in re.finditer(r" [<>]=? 0\b", text):
        if "step--" not in text[match.start() - 6 : match.start()]:
            yield match.start(), text[: match.start()] + COMPARISONS[match[0]] + text[match.end() :]


def is_caught(folder: Path) -> bool:
    environment = {**os.environ, "CERTEQ_TEST_PROGRAMS": str(folder)}
    for suite in SUITES:
        tests = ["build/certeq-tests", "--fail-fast", "--filter", suite]
        if subprocess.run(tests, env=environment, capture_output=True, check=False).returncode:
            return True
    return False


def main() -> int:
    caught = equivalent = survived = 0
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        trusted = [*Path("src/base").glob("*.c"), *Path("src/model").glob("*.c"), *SOURCES]
        objects = {source: folder / f"{source.stem}.o" for source in trusted}
        for source, built in objects.items():
            subprocess.run([*COMPILE, "-O1", "-c", source, "-o", built], check=True)

        def build(source: Path, text: str) -> None:
            (folder / "mutant.c").write_text(text)
            others = [built for other, built in objects.items() if other != source]
            linking = [
                folder / "mutant.c",
                *others,
                "-lyaml",
                "-lgmp",
                "-o",
                folder / "certeq-verify",
            ]
            subprocess.run([*COMPILE, *linking], check=True)

        build(SOURCES[0], SOURCES[0].read_text())
        if is_caught(folder):
            sys.exit("the tests fail on the unbroken checker")
        for source in SOURCES:
            for at, text in mutants(source.read_text()):
                number = text.count("\n", 0, at)
                line = text.split("\n")[number].strip()
                if any(change in line for change in EQUIVALENT):
                    equivalent += 1
                    continue
                build(source, text)
                if is_caught(folder):
                    caught += 1
                else:
                    survived += 1
                    print(f"{source}:{number + 1}: no test fails for: {line}", flush=True)
    print(f"{caught} caught, {survived} survived, {equivalent} cannot change a result")
    return 1 if survived else 0


if __name__ == "__main__":
    sys.exit(main())

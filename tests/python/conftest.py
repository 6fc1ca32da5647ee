"""These test the installed package, and the programs on PATH. tests/install/python runs them."""

import subprocess
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def sandbox(tmp_path, monkeypatch):
    """An empty working directory, with the links `cases` and `source`."""
    root = Path(__file__).parents[2]
    (tmp_path / "cases").symlink_to(root / "cases")
    (tmp_path / "source").symlink_to(root)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def shell():
    def run(command, status=0):
        done = subprocess.run(
            command, shell=True, capture_output=True, text=True, timeout=60, check=False
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout or done.stderr

    return run

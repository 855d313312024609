"""Tests that drive the built command from outside. `ANALOGOS` names it."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def analogos(monkeypatch):
    command = Path(os.environ.get("ANALOGOS", ROOT / "target/debug/analogos")).resolve()
    monkeypatch.chdir(ROOT)
    return str(command)


@pytest.fixture
def endless(tmp_path):
    """A file whose `(n ?x)` never ends, and which has ten digits."""
    path = tmp_path / "endless.krf"
    digits = " ".join(f"(digit {n})" for n in range(10))
    path.write_text(f"(n 0) (<== (n ?y) (n ?x) (evaluate ?y (PlusFn ?x 1))) {digits}")
    return str(path)


@pytest.fixture
def anyio_backend():
    return "asyncio"

"""Fixtures of the whole-program tests."""

import pytest

pytest.register_assert_rewrite("harness")

from harness import CHAINS  # noqa: E402


@pytest.fixture
def chains(tmp_path, monkeypatch):
    """Works in an empty folder, and gives the name of a small thermal case with chains in it."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chains.toml").write_text(CHAINS)
    return "chains.toml"

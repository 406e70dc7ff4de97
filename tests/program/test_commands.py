"""The command line: help, examples, check, inspect, and what bad input does."""

import os
import pty
import re
import subprocess
from pathlib import Path

import pytest
from harness import ROOT, Running, checkpoint_step, command, environment, run, run_arguments, seston

EXAMPLES = sorted(path.stem for path in (ROOT / "examples").glob("*.toml"))


def test_help_and_version():
    assert re.fullmatch(r"seston \d+\.\d+\.\d+\n", seston("--version"))
    overview = seston("--help")
    for name in ["run", "check", "example", "inspect", "bench"]:
        assert f"\n  {name} " in overview
        assert seston(name, "--help").startswith(f"Usage: seston {name} ")


def test_the_manual_has_every_option():
    manual = (ROOT / "docs" / "commands.md").read_text()
    for name in ["run", "check", "inspect"]:
        options = re.findall(r"^  (?:-\w \[ )?(--[a-z-]+)", seston(name, "--help"), re.MULTILINE)
        assert len(options) > 1
        assert [option for option in options if f"`{option}" not in manual] == []


def test_examples_are_listed():
    assert [line.split()[0] for line in seston("example").splitlines()] == EXAMPLES


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_runs(tmp_path, name):
    text = seston("example", name)
    assert text == (ROOT / "examples" / f"{name}.toml").read_text()
    (tmp_path / "case.toml").write_text(text)
    run(tmp_path / "case.toml", tmp_path, changes={"run.steps": 10})
    assert checkpoint_step(tmp_path) == 10
    assert (tmp_path / "case.toml").read_text() == text, "the user's own file is left alone"


def test_check_writes_nothing_and_knows_thin_blocks(chains):
    assert "27" in seston("check", chains, "--ranks", 4)
    assert "ranks" in seston("check", chains, "--ranks", 512, status=2)
    assert [path.name for path in Path().iterdir()] == [chains]


def test_inspect(chains):
    run(chains, "out", changes={"run.steps": 3})
    summary = seston("inspect", "out/checkpoint.h5", ranks=2)
    assert summary.count("intact") == 1
    for fact in [r"step +3 of 3", r"particles +480", r"bonds +456", r"27 x 17 x 11 nodes in mixed"]:
        assert re.search(fact, summary)
    Path("again.toml").write_text(seston("inspect", "out", "--case"))
    assert "Resuming" in run("again.toml", "out")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "command is missing"),
        ("rnu", 'did you mean "run"'),
        ("run", "CASE is missing"),
        ("run chains.toml more.toml", '"more.toml" is one argument too many'),
        ("run chains.toml --outptu x", 'did you mean "--output"'),
        ("run chains.toml --over", "unknown option --over"),
        ("run chains.toml --output", "--output"),
        ("run chains.toml --output chains.toml", "not a folder"),
        ("stop missing", "not a folder"),
        ("run missing.toml", "missing.toml"),
        ("run chains.toml --device tpu", "auto, cpu, gpu"),
        ("run chains.toml --grid 2x2", "4x2x1"),
        ("run chains.toml --grid 2x1x1", "2"),
        ("run chains.toml --time-limit 10:00", "[D-]HH:MM:SS"),
        ("run chains.toml --time-limit nan", "[D-]HH:MM:SS"),
        ("run chains.toml --time-limit 1-00:61:00", "[D-]HH:MM:SS"),
        ("run chains.toml --set run.dt=nan", "run.dt"),
        ("run chains.toml --set fluid.spacing=1.25", "spacing"),
        ("run chains.toml --set output.fields_slice_z=20", "from 0.25 to 13.45"),
        ("run chains.toml --from missing.h5", "missing.h5"),
        ("run chains.toml --from chains.toml", "chains.toml"),
        ("check chains.toml --ranks 0", "--ranks"),
        ("example nothing", "chains"),
        ("inspect missing.h5", "No such file"),
    ],
)
def test_bad_input_exits_2_and_touches_nothing(chains, arguments, cause):
    assert cause in seston(*arguments.split(), status=2).partition("seston: error: ")[2]
    assert [path.name for path in Path().iterdir()] == [chains]


def test_an_error_is_printed_once_by_many_ranks(chains):
    Path(chains).write_text(Path(chains).read_text().replace("density", "densty"))
    printed = run(chains, "out", ranks=3, status=2)
    assert printed.count("densty") == 1
    assert re.search(r'chains.toml:14: fluid.densty.*did you mean "density"', printed)
    assert seston("run", "--bogus", ranks=3, status=2).count("--bogus") == 1


def test_progress_is_plain_lines_in_a_log(chains):
    changes = {"run.steps": 10**9, "output.trajectory_every": 0, "output.fields_every": 0}
    line = r"\nstep \d+ of 1000000000 \(0%\), [\d.]+ steps/s, .* left\n"
    with Running(chains, "out", changes=changes) as running:
        running.wait_until(lambda: re.search(line, running.log.read_text()))
    assert not re.search(rb"[\r\033]", running.log.read_bytes())


def test_progress_is_a_bar_on_a_terminal(chains):
    screen, terminal = pty.openpty()
    arguments = run_arguments(chains, "out", [], {"run.steps": 10**9})
    with subprocess.Popen(
        command(arguments, 1), env=environment(), stdout=terminal, stderr=terminal
    ) as process:
        os.close(terminal)
        try:
            shown = b""
            while not re.search(rb"\r\[\.+\] step \d+ of 1000000000 .* steps/s", shown):
                shown += os.read(screen, 4096)
        finally:
            process.terminate()
    os.close(screen)
    assert process.returncode == 75

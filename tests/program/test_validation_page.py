"""The validation page's command works, on the rows that take seconds."""

import subprocess
import sys

from harness import ROOT, SESTON

PAGE = ROOT / "tests" / "validation" / "page.py"
QUICK_ROWS = ["shear_wave", "slit", "voxel_duct", "start_up_shear"]


def draw_page(folder, *arguments):
    command = [sys.executable, PAGE, "--seston", SESTON, "--out", folder, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_quick_rows_pass_and_are_drawn(tmp_path):
    done = draw_page(tmp_path, "--only", *QUICK_ROWS)
    assert done.returncode == 0, done.stdout + done.stderr
    page = (tmp_path / "validation.md").read_text()
    assert all(f"| `{row}` | pass |" in page for row in QUICK_ROWS)
    assert (tmp_path / "validation.png").stat().st_size > 10_000


def test_a_row_that_is_cut_short_fails(tmp_path):
    assert draw_page(tmp_path, "--only", "sheared_chains", "--scale", "0.001").returncode == 1
    assert "| `sheared_chains` | FAIL |" in (tmp_path / "validation.md").read_text()

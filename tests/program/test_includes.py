"""scripts/check-includes, which the lint runs, finds what it is meant to."""

import subprocess
from pathlib import Path

SCRIPT = Path(__file__).parents[2] / "scripts" / "check-includes"


def check(folder, includes):
    for name, header in includes.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f'#include "{header}"\n')
    return subprocess.run([SCRIPT], cwd=folder, capture_output=True, text=True, check=False)


def test_a_cycle_of_three_folders_is_named(tmp_path):
    chain = {"src/a/x.cpp": "src/b/y.hpp", "src/b/y.hpp": "src/c/z.hpp"}
    assert check(tmp_path, chain).returncode == 0
    result = check(tmp_path, {"src/c/w.cpp": "src/a/v.hpp"})
    assert result.returncode == 1
    assert "src/c/w.cpp includes src/a/v.hpp" in result.stderr


def test_cuda_must_not_reach_the_case(tmp_path):
    result = check(tmp_path, {"kernels/k.cu": "kernels/k.hpp", "kernels/k.hpp": "seston/case.hpp"})
    assert result.returncode == 1
    assert "kernels/k.cu -> kernels/k.hpp -> include/seston/case.hpp" in result.stderr

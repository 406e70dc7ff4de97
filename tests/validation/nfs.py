"""A run whose two ranks are different clients of a real NFS server loses nothing."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import CHAINS, ROOT, SESTON, assert_same_results, checkpoint_step, run, seston

# All steps follow each other within the minute for which a client caches names.
SCRIPT = r"""
set -eux
cp /given/seston /given/case.toml /tmp
on_both() {
  local run=(/tmp/seston run /tmp/case.toml --device cpu "$@")
  mpirun -n 1 -wdir /a "${run[@]}" : -n 1 -wdir /b "${run[@]}"
}

# Another case leaves all names in the caches.
on_both --set run.seed=1 --set run.steps=10
on_both --overwrite --set run.steps=25

# Readers on the other node lock the files, as h5py and VTK do.
exec 3</b/out/trajectory.h5md 4</b/out/fields.vtkhdf
flock --shared 3
flock --shared 4
on_both 3<&- 4<&-
exec 3<&- 4<&-
cp -r /srv/out /given/resumed

# The other node moves the folder away under a new run, and then stops that run.
mv /b/out /b/first
on_both --set run.steps=1000000 &
until [[ -e /srv/out/checkpoint.h5 ]]; do sleep 0.2; done
mv /b/out /b/moved
/tmp/seston stop /b/moved
status=0
wait $! || status=$?
[[ $status == 75 && ! -e /srv/out ]]
diff -r /srv/first /given/resumed
cp -r /srv/moved /given/moved
"""


@pytest.mark.parametrize("version", ["3", "4.2"])
def test_two_nodes(version, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("case.toml").write_text(CHAINS + "checkpoint_every = 20\n")
    Path("script").write_text(SCRIPT)
    shutil.copy(SESTON, "seston")
    done = subprocess.run(
        [ROOT / "tests/support/with-nfs", version, ".", "script"], capture_output=True, text=True
    )
    if done.returncode == 77:
        pytest.skip(done.stderr)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Warning" not in done.stdout
    print(*re.findall(r".* steps took .*", done.stdout), sep="\n")

    for folder in ["resumed", "moved"]:
        seston("inspect", f"{folder}/checkpoint.previous.h5")
        run("case.toml", f"whole-{folder}", changes={"run.steps": checkpoint_step(folder)})
        assert_same_results(folder, f"whole-{folder}")

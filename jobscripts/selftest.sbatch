#!/usr/bin/env bash
# Checks that a site's nodes, GPUs, MPI and file system give equal bits. Chains in a thermal fluid
# run on one rank, on each node alone, on all ranks with either transport, and through a restart.
# Each run writes several checkpoints and frames, and one goes on while a reader locks its files.
# The logs, and the results of any run that differs, stay in DIR/selftest-JOBID.
#
#   sbatch -N4 --ntasks-per-node=4 --gpus-per-node=4 -t 30 selftest.sbatch [run's options]
#
#SBATCH --job-name=seston-selftest
#SBATCH --no-requeue

# The site settings are in run.sbatch. SLURM runs a copy of this file, but knows where it was.
command=$(squeue --noheader --jobs="${SLURM_JOB_ID:?submit this script with sbatch}" --format=%o)
source "$(dirname "${command%%.sbatch*}")/run.sbatch" || exit

read_options "$@"
output+=/selftest-$job
mkdir -p "$output"
"$seston" example chains >"$output/case.toml"

declare -A ranks_on
for node in $("${launcher[@]}" printenv SLURMD_NODENAME); do
  ranks_on[$node]=$((${ranks_on[$node]:-0} + 1))
done

# Sets ${sized[@]} to a case with a box that every rank count used here can divide.
choose_size() {
  for edge in 24 48 96 192 384; do
    sized=("$output/case.toml" --set "box.size=[$((edge + 5)),$((edge + 2)),$edge]"
      --set "particles.polymer.count=$((edge ** 3 / 1000))")
    for ranks in $(printf '%s\n' "${ranks_on[@]}" "$all_ranks" | sort -u); do
      on_ranks 1 "$seston" check "${sized[@]}" --ranks "$ranks" >"$output/check.log" 2>&1 ||
        continue 2
    done
    return
  done
  cat "$output/check.log"
  exit 1
}

# stage NAME RANKS STEPS [run's options] runs the case, or resumes it.
stage() {
  on_ranks "$2" "$seston" run "${sized[@]}" --output "$output/$1" "${options[@]}" \
    --set output.checkpoint_every=50 --set output.trajectory_every=20 \
    --set output.fields_every=200 --set "run.steps=$3" "${@:4}" >>"$output/$1.log" 2>&1
}

# Prints checksums of the values in each of a run's files.
fingerprints() {
  for file in checkpoint.h5 checkpoint.previous.h5 trajectory.h5md fields.vtkhdf; do
    on_ranks 1 "$seston" inspect "$output/$1/$file" | grep -oP '^ *fingerprint +\K\w+' || return
  done
  cksum <"$output/$1/observables.csv"
}

failures=0
report() {
  printf '%-24s %5d ranks  %s\n' "$@"
  if [[ $3 == equal ]]; then rm -r "${output:?}/$1"; else ((++failures)); fi
}

# compare NAME RANKS [run's options] runs to the end, and compares with the reference.
compare() {
  if ! stage "$1" "$2" 200 "${@:3}"; then
    report "$1" "$2" "FAILED: see $output/$1.log"
  elif [[ -v reader ]] && ! kill -0 "$reader" 2>/dev/null; then
    report "$1" "$2" "BLOCKED until the reader let go: see $output/$1.log"
  elif [[ $(fingerprints "$1") != "$reference" ]]; then
    report "$1" "$2" "DIFFERENT: see $output/$1"
  else
    report "$1" "$2" equal
  fi
}

# begin NAME runs a first part on all ranks.
begin() {
  stage "$1" "$all_ranks" 77 && return
  report "$1" "$all_ranks" "FAILED: see $output/$1.log"
  return 1
}

choose_size
if ! stage reference 1 200; then
  cat "$output/reference.log"
  exit 1
fi
reference=$(fingerprints reference)

for node in "${!ranks_on[@]}"; do on_node=$node compare "node-$node" "${ranks_on[$node]}"; done
started=$SECONDS
compare all "$all_ranks"
patience=$((3 * (SECONDS - started) + 60))
compare all-staged "$all_ranks" --transport staged
if begin restart; then compare restart 1; fi
if begin with-reader; then
  # This is the lock that h5py and VTK take. A file system may have none.
  exec {held}<"$output/with-reader/trajectory.h5md"
  flock --shared $held || true
  sleep $patience &
  reader=$!
  exec {held}<&-
  compare with-reader "$all_ranks"
  kill $reader 2>/dev/null || true
fi

if ((failures)); then
  say "self-test FAILED in $failures runs"
  exit 1
fi
say "self-test passed: every run has the fingerprint ${reference%%$'\n'*}"

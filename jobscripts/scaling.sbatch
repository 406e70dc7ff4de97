#!/usr/bin/env bash
# Times a case on 1, 2, 4, ... and all of the job's ranks. The table of speed-ups, scaling.csv, and
# each run's log go into DIR/scaling-JOBID. A run has 1000 steps, unless --set run.steps says more.
#
#   sbatch -N8 --ntasks-per-node=4 --gpus-per-node=4 scaling.sbatch CASE [run's options]
#
#SBATCH --job-name=seston-scaling
#SBATCH --no-requeue

# The site settings are in run.sbatch. SLURM runs a copy of this file, but knows where it was.
command=$(squeue --noheader --jobs="${SLURM_JOB_ID:?submit this script with sbatch}" --format=%o)
source "$(dirname "${command%%.sbatch*}")/run.sbatch" || exit

read_options "$@"
output+=/scaling-$job
mkdir -p "$output"

counts=()
for ((ranks = 1; ranks < all_ranks; ranks *= 2)); do counts+=("$ranks"); done

# A case may be too large for few ranks or too small for many, so a failure only leaves out a row.
timings=()
for ranks in "${counts[@]}" "$all_ranks"; do
  log=$output/ranks-$ranks.log
  if on_ranks "$ranks" "$seston" run --output "$output/scratch" --set run.steps=1000 \
    "${options[@]}" >"$log" 2>&1 && timing=$(grep -oP '[^( ]+(?= ms a step[,)])' "$log"); then
    timings+=("$ranks ${timing##*$'\n'}")
    say "$ranks ranks: ${timing##*$'\n'} ms a step"
  else
    say "$ranks ranks: no timing; see $log"
  fi
  rm -rf "$output/scratch"
done
((${#timings[@]})) || exit 1

printf '%s\n' "${timings[@]}" | LC_ALL=C awk '
  NR == 1 { print "ranks,ms_per_step,speedup,efficiency"; ranks = $1; time = $2 }
  { printf "%d,%g,%.3f,%.3f\n", $1, $2, time / $2, time * ranks / ($2 * $1) }' |
  tee "$output/scaling.csv"

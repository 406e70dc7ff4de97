#!/usr/bin/env bash
# Runs a case once for each seed, into DIR/seed-N. Each task requeues itself as run.sbatch does.
#
#   sbatch --array=1-16 -n1 --gpus=1 -t 24:00:00 seeds.sbatch CASE --output DIR [run's options]
#
#SBATCH --job-name=seston-seeds
#SBATCH --array=1-8
#SBATCH --requeue
#SBATCH --open-mode=append

# The site settings are in run.sbatch. SLURM runs a copy of this file, but knows where it was.
command=$(squeue --noheader --jobs="${SLURM_JOB_ID:?submit this script with sbatch}" --format=%o)
source "$(dirname "${command%%.sbatch*}")/run.sbatch" || exit

read_options "$@" --set "run.seed=$SLURM_ARRAY_TASK_ID"
output+=/seed-$SLURM_ARRAY_TASK_ID
run_to_the_end

#!/usr/bin/env bash
# Runs a case under SLURM, and requeues itself until the run is finished, fails or is asked to stop.
#
#   sbatch -N4 --ntasks-per-node=4 --gpus-per-node=4 -t 24:00:00 run.sbatch CASE [run's options]
#   sbatch -N1 -n2 run.sbatch CASE --device cpu
#
#SBATCH --job-name=seston
#SBATCH --requeue
#SBATCH --open-mode=append

# ---- Site settings. The other .sbatch files in this folder use them too. ------------------------
# module load cuda openmpi hdf5
seston=${SESTON:-seston}
launcher=(srun)                                # (srun --mpi=pmix) where that is not the default
max_allocations=${SESTON_MAX_ALLOCATIONS:-200} # ends a job that gets nowhere
# --------------------------------------------------------------------------------------------------

set -euo pipefail
: "${SLURM_JOB_ID:?submit this script with sbatch}"
export OMP_NUM_THREADS=${SLURM_CPUS_PER_TASK:-${OMP_NUM_THREADS:-1}}

# srun 22.05 and 23.02 do not inherit this number. Giving it confines each rank to so many cores.
if [[ -v SLURM_CPUS_PER_TASK ]]; then export SRUN_CPUS_PER_TASK=$SLURM_CPUS_PER_TASK; fi

# Ranks that exit with 75 must not get the others killed, which would hide that status. If a rank
# crashes, the rest get a minute.
export SLURM_KILL_BAD_EXIT=0 SLURM_WAIT=60

# The plain job id of an array's last task would name the whole array.
job=${SLURM_ARRAY_JOB_ID:+${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID}
job=${job:-$SLURM_JOB_ID}
allocation=$((${SLURM_RESTART_COUNT:-0} + 1))
all_ranks=${SLURM_NTASKS:-$((SLURM_JOB_NUM_NODES * ${SLURM_NTASKS_PER_NODE:-1}))}

say() { echo "$(date '+%F %T') job $job: $*"; }

# Runs a SLURM command, and waits for up to ten minutes if the controller does not answer.
patiently() {
  for _ in {1..60}; do
    "$@" && return
    sleep 10
  done
  return 1
}

job_field() { SLURM_TIME_FORMAT=%s patiently squeue --noheader --jobs="$job" --format="$1"; }

# on_ranks COUNT COMMAND... uses a part of the job: the fewest nodes, or the one in $on_node.
on_ranks() {
  local nodes=$((($1 * SLURM_JOB_NUM_NODES + all_ranks - 1) / all_ranks))
  [[ -z ${on_node:-} ]] || nodes=1
  local part=(--ntasks="$1" --nodes="$nodes" ${on_node:+"--nodelist=$on_node"})
  # In a job with --gpus=[TYPE:]N, a step would ask for all N, even on fewer nodes.
  if [[ ${SLURM_GPUS:-} =~ ^(.*:)?([0-9]+)$ ]]; then
    part+=(--gpus="${BASH_REMATCH[1]}$((($1 * BASH_REMATCH[2] + all_ranks - 1) / all_ranks))")
  fi
  "${launcher[@]}" "${part[@]}" "${@:2}"
}

# Splits the options of `seston run` into $output and the rest, ${options[@]}.
read_options() {
  output=out options=()
  while (($#)); do
    case $1 in
      --output | -o) output=${2:?$1 needs a folder} && shift ;;
      --output=*) output=${1#*=} ;;
      -o?*) output=${1#-o} ;;
      --overwrite) ((allocation > 1)) || options+=("$1") ;; # later, it would wipe this job's work
      *) options+=("$1") ;;
    esac
    shift
  done
}

requeue() {
  if [[ -e $output/.seston-stop ]] && ! $signalled; then
    say "stopped on request. The same command resumes."
  elif ((allocation >= max_allocations)); then
    say "not finished after $allocation allocations. Submit it again to go on."
  elif [[ $(scontrol show job "$job") == *' Requeue=0 '* ]]; then
    say "not finished, and SLURM forbids a requeue. Submit it again to go on."
  else
    say "requeueing"
    patiently scontrol requeue "$job"
  fi
  exit 75
}

# Runs `seston run` on $output and ${options[@]} for one allocation, and decides what follows.
run_to_the_end() {
  local start_time end_time launched terminated=false signalled=false status=143
  start_time=$(date +%s) end_time=$(job_field %e)
  if [[ $end_time =~ ^[0-9]+$ ]]; then export SLURM_JOB_END_TIME=$end_time; fi # unset before 23.02
  say "allocation $allocation on $SLURM_JOB_NODELIST"

  # The shell handles signals only while its command runs in the background.
  "${launcher[@]}" "$seston" run --output "$output" "${options[@]}" &
  launched=$!
  # Not every launcher passes signals on, but `seston stop` needs the run to have its folder.
  trap 'signalled=true; "$seston" stop -- "$output" || kill -USR1 $launched || true' USR1
  trap terminated=true TERM
  while ! $terminated && kill -0 $launched 2>/dev/null; do wait $launched || true; done
  trap '' TERM # it may reach this script after the ranks, and must not kill the commands below

  # After SIGTERM, SLURM leaves 30 s by default. The ranks get 20 of them for a checkpoint.
  if timeout 20 tail --pid=$launched --sleep-interval=0.1 -f /dev/null; then
    wait $launched && status=0 || status=$?
  fi

  local state saved_time
  state=$(job_field %T:%r)
  saved_time=$(stat --format=%Y "$output/checkpoint.h5" 2>/dev/null || echo 0)
  if ((status == 0)); then
    say "finished; the results are in $output"
  elif [[ $state == RUNNING:* ]] && ((status == 75)); then
    requeue
  elif [[ $state == RUNNING:* ]] || ((status <= 2)); then
    say "failed with status $status, and is not requeued"
  elif [[ $state != *:TimeLimit ]]; then
    say "cancelled or preempted. The same command resumes from the last checkpoint."
  elif ((saved_time > start_time)); then
    say "met the time limit before the run had stopped"
    requeue
  else
    say "met the time limit without a new checkpoint, and is not requeued"
  fi
  exit $status
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
  read_options "$@"
  run_to_the_end
fi

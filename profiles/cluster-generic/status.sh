#!/bin/sh
# Tell Snakemake how job $1 stands. Without this, it would wait for ever on a job that the scheduler killed.
# `sbatch --parsable` names a job NUMBER or NUMBER;CLUSTER, and only that cluster knows the number.
case $1 in
  *";"*) cluster=--clusters=${1#*;} ;;
  *) cluster= ;;
esac
state=$(squeue ${cluster:+"$cluster"} --noheader --states=all --format=%T --jobs="${1%%;*}" 2>&1 | grep -v '^CLUSTER:' | tail -n 1)
# PBS Pro: state=$(qstat -xf "$1" | awk '/job_state/ {s = $3} /Exit_status/ {s = $3 ? "FAILED" : "COMPLETED"} END {print s}')
# SGE:     state=$(qacct -j "$1" 2>/dev/null | awk '/^exit_status/ {print $2 ? "FAILED" : "COMPLETED"}')
# LSF:     state=$(bjobs -noheader -o stat "$1")

case $state in
  # A job that Slurm has forgotten is over. Snakemake then judges it by its outputs, which are whole or absent.
  COMPLETED | DONE | *"Invalid job id"*) echo success ;;
  FAILED | CANCELLED | TIMEOUT | OUT_OF_MEMORY | NODE_FAIL | BOOT_FAIL | DEADLINE | PREEMPTED | EXIT) echo failed ;;
  *) echo running ;;
esac

#!/usr/bin/env bash
# Run a command with conda and a one-node Slurm on loopback. Needs root on Debian, and micromamba.
set -euo pipefail

command -v slurmctld >/dev/null || { apt-get update -qq && apt-get install -y -qq slurm-wlm munge; }
scratch=$(mktemp -d)
chmod 755 "$scratch"
daemons=()
trap 'kill "${daemons[@]}" 2>/dev/null || true; wait; rm -rf "$scratch"' EXIT

# Conda 26 takes Snakemake's `nodefaults` for a real channel.
micromamba create -qy -p "$scratch/conda" --override-channels -c conda-forge 'conda<26' >/dev/null
"python$(cat .python-version)" -m venv "$scratch/launcher"
"$scratch/launcher/bin/pip" install --quiet 'snakemake>=9.27' 2>"$scratch/pip.log" || { cat "$scratch/pip.log"; exit 1; }

mkdir "$scratch"/{bin,state,spool}
host=$(hostname -s)
cat >"$scratch/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthInfo=socket=$scratch/munge.sock
StateSaveLocation=$scratch/state
SlurmdSpoolDir=$scratch/spool
SlurmctldPidFile=$scratch/slurmctld.pid
SlurmdPidFile=$scratch/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
MinJobAge=3600
NodeName=$host NodeAddr=127.0.0.1 CPUs=4 RealMemory=12000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF

# SLURM_CONF does not reach the srun inside a job, so each client is wrapped.
for client in sbatch srun squeue scancel sinfo scontrol sacct sacctmgr; do
  printf '#!/bin/sh\nSLURM_CONF=%s exec %s "$@"\n' "$scratch/slurm.conf" "$(command -v $client)" >"$scratch/bin/$client"
done
chmod +x "$scratch"/bin/*
export PATH=$scratch/bin:$scratch/conda/condabin:$PATH DIMSCOPE_TEST_CLUSTER=$scratch

(umask 077 && head -c 1024 /dev/urandom >"$scratch/munge.key")
munged --foreground --force --key-file="$scratch/munge.key" --socket="$scratch/munge.sock" \
  --pid-file="$scratch/munge.pid" --seed-file="$scratch/munge.seed" 2>"$scratch/munge.log" &
daemons+=($!)
sleep 1
for daemon in slurmctld slurmd; do
  $daemon -D -f "$scratch/slurm.conf" >"$scratch/$daemon.log" 2>&1 &
  daemons+=($!)
done
for _ in $(seq 30); do
  [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ] && break
  sleep 1
done
[ "$(sinfo --noheader --format=%t)" = idle ] || { tail "$scratch"/*.log; exit 1; }

"$@"

# snakemake --profile profiles/cluster-generic     (needs snakemake-executor-plugin-cluster-generic)
executor: cluster-generic
jobs: 64
# Without this, the submit node's own cores would cap the threads of every job.
cores: 4096
local-cores: 2
retries: 2
latency-wait: 60
default-resources:
  gpu: 0

# Slurm. For another scheduler, swap the first two commands here and the `state` line in status.sh.
cluster-generic-submit-cmd: >-
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb}M --time={resources.runtime}
  --output=results/logs/cluster-%j.log $(test {resources.gpu} = 0 || echo --gpus={resources.gpu})
cluster-generic-cancel-cmd: cancel.sh
cluster-generic-status-cmd: status.sh

# PBS Pro (cancel with qdel):
#   qsub -V -l select=1:ncpus={threads}:mem={resources.mem_mb}mb:ngpus={resources.gpu}
#   -l walltime=$(({resources.runtime} * 60)) -j oe -o results/logs/
# SGE, where memory is counted for each slot (cancel with qdel):
#   qsub -terse -V -cwd -pe smp {threads} -l h_vmem=$(({resources.mem_mb} / {threads} + 1))M
#   -l h_rt=$(({resources.runtime} * 60)) -j y -o results/logs/
# LSF (cancel with bkill):
#   sh -c 'bsub -n {threads} -R "span[hosts=1]" -M {resources.mem_mb}MB -W {resources.runtime}
#   -o results/logs/cluster-%J.log "$0" | tr -dc 0-9'

# snakemake --profile profiles/slurm     (needs snakemake-executor-plugin-slurm)
executor: slurm
jobs: 64
# Without this, the submit node's own cores would cap the threads of every job.
cores: 4096
local-cores: 2
retries: 2
latency-wait: 60
# default-resources:
#   slurm_account: my-account
#   slurm_partition: my-partition

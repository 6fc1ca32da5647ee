#!/bin/sh
# sbatch --array=1-N examples/search.sbatch OPTIONS... runs the N shards of one certeq search.
# A shard that finds a case writes found-JOB-I.yaml, and one that finds none has not failed.
#SBATCH --job-name=certeq-search
#SBATCH --array=1-8
#SBATCH --cpus-per-task=1
#SBATCH --output=search-%A-%a.log

# To run some shards again, as with --array=3,5, set SHARDS to the first run's N.
certeq search "$@" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
    --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
    -o "found-$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.yaml"
status=$?
[ "$status" -le 1 ] || exit "$status"

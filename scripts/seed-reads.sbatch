#!/usr/bin/env bash
#SBATCH --job-name=haystack
#SBATCH --ntasks=4
#SBATCH --cpus-per-task=8
#
# Indexes a reference, finds the reads' SMEMs in one shard per task, and joins the shards.
#
#   sbatch [--gpus-per-node=4] scripts/seed-reads.sbatch REFERENCE READS OUTPUT [SMEM OPTION]...
#
# Every node must see OUTPUT's folder. HAYSTACK may hold another way to start the command, such as
# "apptainer run --nv haystack.sif".
set -euo pipefail

if (($# < 3)); then
  echo "usage: sbatch seed-reads.sbatch REFERENCE READS OUTPUT [SMEM OPTION]..." >&2
  exit 2
fi
reference=$1 reads=$2 output=$3
shift 3
read -ra haystack <<<"${HAYSTACK:-haystack}"

work=$(mktemp -d -- "$output.XXXXXX")
trap 'rm -r -- "$work"' EXIT

"${haystack[@]}" index "$reference" -o "$work/index"
srun --cpus-per-task="${SLURM_CPUS_PER_TASK:-1}" --kill-on-bad-exit \
  "${haystack[@]}" smem "$work/index" "$reads" --shard auto -o "$work/shard" "$@"

cat -- "$work"/shard.* >"$work/joined"
mv -- "$work/joined" "$output"

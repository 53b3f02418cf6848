# Scores a mapper on the reads of `haystack-bench generate`, named NUMBER:SEQUENCE:STRAND:START.
# Fails below 95%. Usage: awk -v reads=COUNT -f score.awk OUT.paf
BEGIN { FS = "\t" }
{
  fields = split($1, name, ":")
  if (index($1, name[1] ":" $6 ":" $5 ":") == 1 && ($8 - name[fields]) ^ 2 <= 5 ^ 2) right++
}
END {
  printf "%d of %d reads are within 5 bases of their true place: %.2f%%\n", right, reads, 100 * right / reads
  exit right < 0.95 * reads
}

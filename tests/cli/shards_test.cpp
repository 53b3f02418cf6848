#include "cli/shell.hpp"

namespace test {
namespace {

/// The outputs of all shards, joined in order.
std::string in_shards(int count, const std::string& command) {
  return "for i in {0.." + std::to_string(count - 1) + "}; do " + command + " --shard $i/" +
         std::to_string(count) + "; done";
}

TEST_CASE_FIXTURE(Workload, "the shards of plain files join to one run's output") {
  output("grep -v '>' reads.fa >lines");
  for (const std::string queries : {"reads.fq", "lines", "-p ACGTA reads.fa -p GGGAT reads.fq"}) {
    const std::string command = "haystack count ref.hay " + queries;
    for (const int count : {1, 2, 7}) CHECK(output(in_shards(count, command)) == output(command));
  }
  write("one", ">only\nACGTACGT\n");
  CHECK(output(in_shards(20, "haystack count ref.hay one") + " | cut -f 1") == "only\n");
}

TEST_CASE_FIXTURE(Workload, "a shard of a plain file reads only its own part") {
  output("cp reads.fa bad; echo 'AC-GT' >>bad; haystack count ref.hay bad --shard 0/2");
  check_fails("haystack count ref.hay bad --shard 1/2", "bad, line 601: '-'");
}

TEST_CASE_FIXTURE(Workload, "each query of a gzip file or a pipe goes to one shard") {
  const std::string expected = output("haystack count ref.hay reads.fq{,,} | sort");
  const std::string command =
      "haystack count ref.hay reads.fq.gz <(cat reads.fq{,}) --max-memory 4M";
  CHECK(output(in_shards(7, command) + " | sort") == expected);
  CHECK(output(command + " --shard 2/3 | wc -l") == "300\n");
}

TEST_CASE_FIXTURE(Workload, "--shard auto takes its rank from the launcher") {
  const std::string command = "haystack count ref.hay reads.fq";
  const auto check_rank = [&](const std::string& variables, const std::string& file,
                              const std::string& shard) {
    output(variables + " " + command + " --shard auto -o out;" + command + " --shard " + shard +
           " | cmp " + file + "; rm " + file);
  };
  const std::string array = "SLURM_ARRAY_TASK_ID=5 SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=7 ";
  const std::string even = array + "SLURM_ARRAY_TASK_COUNT=4 SLURM_ARRAY_TASK_STEP=2";
  const std::string srun = " SLURM_PROCID=1 SLURM_STEP_NUM_TASKS=3";
  check_rank(srun, "out.1-of-3", "1/3");
  check_rank(even + " SLURM_PROCID=0 SLURM_NTASKS=8", "out.2-of-4", "2/4");
  check_rank(even + srun, "out.07-of-12", "7/12");
  check_rank("PMI_RANK=0 PMI_SIZE=2", "out.0-of-2", "0/2");
  check_rank("OMPI_COMM_WORLD_RANK=4 OMPI_COMM_WORLD_SIZE=5" + srun, "out.4-of-5", "4/5");

  const std::string automatic = " " + command + " --shard auto";
  check_fails(automatic + " -o out", "needs a Slurm job array, srun or an MPI launcher");
  check_fails(srun + automatic, "needs -o FILE");
  check_fails(array + "SLURM_ARRAY_TASK_COUNT=3" + automatic + " -o out", "not evenly numbered");
  check_fails("PMI_RANK=0 PMI_SIZE=2" + automatic + " - -o out", "to one rank only");
}

TEST_CASE("the ranks of mpirun join to one run's output" * doctest::test_suite("mpirun")) {
  const bool installed = contains(Shell().run("mpirun --version").out, "Open MPI");
  skip_unless(installed, "Open MPI's mpirun");
  const Workload work;
  CHECK(work.output("mpirun --allow-run-as-root --oversubscribe -n 3 "
                    "haystack smem ref.hay reads.fq --shard auto -o out; cat out.{0,1,2}-of-3") ==
        work.output("haystack smem ref.hay reads.fq"));
}

}  // namespace
}  // namespace test

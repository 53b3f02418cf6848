#include "cli/shell.hpp"

namespace test {
namespace {

TEST_SUITE("cuda") {
  TEST_CASE("a GPU writes the CPU's index") {
    const Workload work(2'000'000, 0);
    work.output("haystack index ref.fa -o - --backend cuda --max-gpu-memory 64M | cmp ref.hay");
    const std::string forward = "haystack index ref.fa -o - --forward-only --sa-rate 5 --backend ";
    work.output("cmp <(" + forward + "cuda) <(" + forward + "cpu)");
    work.output("haystack verify ref.hay --backend cuda");
    work.check_fails("haystack index ref.fa -o out --max-gpu-memory 1M", "of device memory");
    work.check_fails("haystack index ref.fa -o out --devices 1000", "device 1000 cannot be used");
  }

  TEST_CASE("one GPU, or the same one twice, prints the CPU's results") {
    const Workload work(200'000, 20'000);
    for (const std::string search : every_search) {
      const std::string command = "haystack " + search + " ref.hay reads.fq ";
      const std::string expected = work.output(command + "--backend cpu");
      for (const std::string where : {"--backend cuda", "--devices 0,0 --max-gpu-memory 16M"}) {
        const Outcome outcome = work.run(command + where + " --verbose");
        INFO(command, where, "\n", outcome.err);
        CHECK((outcome.out == expected));
        CHECK(contains(outcome.err, "on cuda"));
      }
    }
  }

  TEST_CASE_FIXTURE(Workload, "auto leaves a small job on the CPU, and ranks share the cards") {
    CHECK(contains(output("haystack info"), "\ndevice\t0\t"));
    const std::string report = output("haystack count ref.hay -p ACGT -v 2>&1");
    CHECK(contains(report, "on cpu"));
    CHECK(!contains(report, "using the CPU"));
    CHECK(output("for i in 0 1 2; do SLURM_PROCID=$i SLURM_LOCALID=$i SLURM_STEP_NUM_TASKS=3 "
                 "haystack smem ref.hay reads.fq --shard auto --devices 0,0 -o out; done; "
                 "cat out.*") == output("haystack smem ref.hay reads.fq --backend cpu"));
  }
}

}  // namespace
}  // namespace test

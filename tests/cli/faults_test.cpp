// Full disks, signals and closed pipes.
#include <csignal>

#include "cli/shell.hpp"

namespace test {
namespace {

/// Starts a search that has written some results and waits for more queries on descriptor 3.
std::string midway(const std::string& launch) {
  return "mkfifo queries\n" + launch + R"( ref.hay queries -o out --max-memory 4M &
    exec 3>queries
    for i in {1..10}; do cat reads.fa; done >&3
    until test -s .haystack-*.tmp; do sleep 0.01; done
    rm queries
  )";
}

TEST_CASE_FIXTURE(Workload, "a signal that stops the job leaves the old file and no other") {
  write("out", "old");
  const std::ptrdiff_t files = file_count();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGUSR1}) {
    const Outcome stopped = run(midway("env --default-signal haystack count") + "kill -" +
                                std::to_string(signal) + " $!; wait $!");
    CHECK(stopped.status == 128 + signal);
    CHECK(contents_of(folder() / "out") == "old");
    CHECK(file_count() == files);
  }
}

TEST_CASE_FIXTURE(Workload, "under nohup a hang-up does not stop the job") {
  CHECK(output(midway("nohup haystack count") + "kill -HUP $!; exec 3>&-; wait $!; wc -l <out") ==
        "3000\n");
}

TEST_CASE_FIXTURE(Workload, "a kill leaves the old results and the old index") {
  write("out", "old");
  CHECK(run(midway("haystack count") + "kill -KILL $!; wait $!").status == 128 + SIGKILL);
  CHECK(contents_of(folder() / "out") == "old");

  output(R"(rm .haystack-*.tmp; cp ref.hay old.hay; mkfifo reference
    haystack index reference -o ref.hay &
    exec 3>reference
    cat reads.fa >&3
    kill -KILL $!; wait $! || cmp ref.hay old.hay)");
  check_fails("haystack info .haystack-*.tmp", "not a haystack index");
}

TEST_CASE_FIXTURE(Workload, "a file-size limit is an error, and leaves the old file") {
  write("out", "old");
  check_fails("ulimit -f 1; haystack index ref.fa -o out -q", "cannot write out: File too large");
  check_fails("ulimit -f 1; haystack smem ref.hay reads.fq -o out -q", "File too large");
  CHECK(contents_of(folder() / "out") == "old");
}

TEST_CASE_FIXTURE(Workload, "a closed pipe ends the command quietly; other failed writes do not") {
  for (const std::string threads : {"1", "4"}) {
    const Outcome endless = run("haystack count ref.hay <(yes ACGTAC 2>&-) --backend cpu -t " +
                                threads + " --max-memory 16M | head -n 1 | wc -l");
    CHECK(endless.status == 0);
    CHECK(endless.out == "1\n");
    CHECK(endless.err.empty());
  }
  for (const std::string words : {"count ref.hay -p A -q", "extract ref.hay s0", "--help"}) {
    check_fails("haystack " + words + " >/dev/full", "standard output: No space left");
    check_fails("haystack " + words + " >&-", "standard output: Bad file descriptor");
  }
}

TEST_CASE_FIXTURE(Workload, "-o writes straight into a pipe or a device") {
  const std::string count = "haystack count ref.hay reads.fa";
  const std::string expected = output(count);
  CHECK(output(count + " -o /dev/stdout") == expected);
  CHECK(output("mkfifo pipe; " + count + " -o pipe & cat pipe; wait $!; test -p pipe") == expected);
}

TEST_CASE_FIXTURE(Workload, "an index that is replaced goes on serving a job that has it open") {
  const std::string rest = "cat reads.fa >&3; exec 3>&-; wait $!; tail -n 300 out";
  const std::string expected = output("haystack count ref.hay reads.fa");
  CHECK(output(midway("haystack count") + "haystack index reads.fa -o ref.hay;" + rest) ==
        expected);
  fs::remove(folder() / "out");
  check_fails(midway("haystack count -q") + ": >ref.hay; cat reads.fa >&3 2>&- || true;" +
                  "exec 3>&-; wait $!",
              "was cut short");
}

TEST_CASE_FIXTURE(Workload, "one core means one thread") {
  const std::string pinned = "taskset -c $(taskset -pc $$ | grep -o '[0-9]*$') haystack ";
  CHECK(contains(output(pinned + "info"), "\nthreads\t1\n"));
  CHECK(contains(output("OMP_NUM_THREADS=1 haystack info"), "\nthreads\t1\n"));
  for (const std::string& launch : {pinned + "count", std::string("haystack count -t 1")}) {
    CHECK(output(midway(launch + " --backend cpu") + "ls /proc/$!/task | wc -l; exec 3>&-; wait") ==
          "1\n");
  }
}

}  // namespace
}  // namespace test

// Nodes that are small, old or locked down. Each suite is skipped where it cannot be set up.
#include "cli/shell.hpp"

namespace test {
namespace {

/// Runs a script with mounts of its own, which nothing else on the machine sees.
std::string in_own_mounts(const std::string& script) {
  return "unshare --map-root-user --mount bash -e <<'END'\n" + script + "\nEND";
}

TEST_SUITE("mounts") {
  void need_mounts() {
    const int status = Shell().run(in_own_mounts("mount -t tmpfs none .")).status;
    skip_unless(status == 0, "user namespaces");
  }

  TEST_CASE("a full disk is an error, and leaves the old index") {
    need_mounts();
    const Workload work(200'000, 0);
    CHECK(work.output(in_own_mounts(R"(
      mkdir disk; mount -t tmpfs -o size=64k none disk
      printf '>old\nGATTACA\n' | haystack index - -o disk/i.hay
      haystack index ref.fa -o disk/i.hay -q 2>&1 || echo $?
      haystack locate ref.hay -p A -o disk/hits -q 2>&1 || echo $?
      ls -A disk; haystack extract disk/i.hay old)")) ==
          "haystack: cannot write disk/i.hay: No space left on device\n1\n"
          "haystack: cannot write disk/hits: No space left on device\n1\n"
          "i.hay\n>old\nGATTACA\n");
  }

  TEST_CASE("a read-only root, an unknown user and no HOME suffice") {
    need_mounts();
    const Workload work;
    CHECK(work.output(in_own_mounts(R"sh(
      mkdir out; mount --bind . .; cd "$PWD"; mount -t tmpfs none out
      mount -o remount,bind,ro .; mount -o remount,bind,ro /
      locked() { unshare --map-user=54321 env -i "$(command -v haystack)" "$@" --backend cpu; }
      locked index ref.fa -o out/i.hay; locked smem out/i.hay reads.fq.gz -o out/seeds
      ls -A out; cat out/seeds)sh")) ==
          "i.hay\nseeds\n" + work.output("haystack smem ref.hay reads.fq"));
  }

  TEST_CASE("a cgroup's limits are the default threads and budget") {
    need_mounts();
    const Workload work(200'000, 0);
    work.write("cgroup", "0::/job\n");
    work.write("mountinfo", "1 0 0:1 / groups rw - cgroup2 cgroup2 rw\n");
    work.write("groups/job/cpu.max", "100000 100000\n");
    work.write("groups/job/memory.max", "1048576\n");
    const std::string in_mock_group =
        "for f in cgroup mountinfo; do mount --bind $f /proc/$$/$f; done; exec haystack ";
    CHECK(contains(work.output(in_own_mounts(in_mock_group + "info")),
                   "\nthreads\t1\nmemory_bytes\t1048576\n"));
    work.check_fails(in_own_mounts(in_mock_group + "index ref.fa -o out"), "of host memory");
  }
}

TEST_SUITE("caps") {
  /// At most 200 MiB of memory and 60 s of processor time.
  std::string capped(const std::string& script) {
    skip_unless(!sanitized, "a build without sanitizers");
    return "ulimit -d 204800 -t 60; " + script + " -t 2 --backend cpu";
  }

  TEST_CASE("endless input is refused at a limit or at the budget") {
    const std::string index = capped("haystack index - -o out");
    const std::string count = capped("haystack count ref.hay -");
    const Shell shell;
    shell.index(">s\nGATTACA\n");
    const std::string name = " < <(printf '>'; tr '\\0' n </dev/zero 2>&-)";
    const std::string bases = " < <(echo '>s'; yes " + std::string(4095, 'A') + " 2>&-)";
    shell.check_fails(index + name, "line 1: the name is longer than the limit of 65535 bytes");
    shell.check_fails(count + name, "line 1: the name is longer than the limit of 65535 bytes");
    shell.check_fails(count + bases, "line 1: the query is longer than the limit of 4000000000");
    shell.check_fails(index + bases, "of host memory");
    shell.check_fails(index + " < <(seq -f '>%.0f' 3000000000 2>&-)", "host memory");
    shell.check_fails(count + " </dev/zero", "line 1: byte 0x00");
  }

  TEST_CASE("twenty million hits, and more queries than fit, stream through a small budget") {
    const std::string locate = capped("haystack locate ref.hay -p AAAAAAAAAAAA -p TTTTTTTTTTTT");
    const Shell shell;
    shell.index(">s\n" + std::string(10'000'000, 'A'), "--sa-rate 4");
    CHECK(shell.output(locate + " --max-memory 32M | sed -n '9999989p; $p; $='") ==
          "s\t9999988\t10000000\tAAAAAAAAAAAA\t0\t+\n"
          "s\t9999988\t10000000\tTTTTTTTTTTTT\t0\t-\n19999978\n");
    CHECK(shell.output(capped("haystack count ref.hay -") + " < <(yes " + std::string(150, 'C') +
                       " | head -n 2000000) | wc -l") == "2000000\n");
  }
}

TEST_CASE("a refusal names a budget that suffices") {
  const Workload work(200'000, 0);
  const std::string command = "haystack index ref.fa -o out --backend cpu --max-memory ";
  work.check_fails(command + "1M", "of host memory, but the budget is 1M");
  work.output(command + "$(" + command + "1M 2>&1 | grep -Po 'needs \\K\\S+'); cmp out ref.hay");
}

TEST_CASE("a processor without AVX2 or POPCNT gives the same bytes" * doctest::test_suite("qemu")) {
  const std::string emulated = "qemu-x86_64 -cpu qemu64 \"$(command -v haystack)\" ";
  const bool usable = Shell().run("qemu-x86_64 -cpu qemu64 /bin/true").status == 0;
  skip_unless(usable && !sanitized, "x86-64, qemu-user and a build without sanitizers");
  const Workload work;
  work.output(emulated + "index ref.fa -o - | cmp ref.hay;" + emulated + "verify ref.hay");
  for (const std::string search : every_search) {
    const std::string words = search + " ref.hay reads.fq.gz";
    CHECK(work.output(emulated + words) == work.output("haystack " + words));
  }
}

}  // namespace
}  // namespace test

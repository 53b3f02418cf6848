#include "parallel/host.hpp"

#include "parallel/host_limits.hpp"
#include "parallel/memory.hpp"
#include "support/scratch.hpp"

namespace haystack {
namespace {

using namespace test;
using detail::HostLimits;

struct MockHost : Scratch {
  MockHost(std::string_view groups, std::string_view mounts) {
    write("proc/self/cgroup", groups);
    write("proc/self/mountinfo", mounts);
    write("proc/meminfo", "MemTotal: 4000 kB\nMemFree: 10 kB\nMemAvailable: 1000 kB\n");
  }

  HostLimits limits() const { return HostLimits(folder()); }
};

TEST_CASE("cgroup 2: the tightest limit of the group and its ancestors holds") {
  const MockHost host("0::/job/step\n",
                      "22 1 8:1 / / rw - ext4 /dev/sda rw\n"
                      "30 22 0:26 / /cg rw shared:4 - cgroup2 cgroup2 rw,nsdelegate\n");
  host.write("cg/job/step/cpu.max", "max 100000\n");
  host.write("cg/job/step/memory.max", "max\n");
  CHECK(host.limits().cpu_quota() == detail::unlimited);
  CHECK(host.limits().available_memory() == 1'024'000);

  host.write("cg/job/cpu.max", "250000 100000\n");
  CHECK(host.limits().cpu_quota() == 3);
  host.write("cg/job/step/cpu.max", "50000 100000\n");
  CHECK(host.limits().cpu_quota() == 1);

  host.write("cg/job/memory.max", "9000\n");
  host.write("cg/job/memory.current", "8000\n");
  host.write("cg/job/memory.stat",
             "anon 1000\nfile 7000\nshmem 500\ninactive_file 4000\nactive_file 2500\n");
  const HostLimits limits = host.limits();
  CHECK(limits.available_memory() == 7500);
  host.write("cg/job/memory.current", "20000\n");
  CHECK(limits.available_memory() == 0);
}

TEST_CASE("cgroup 1: each controller has a hierarchy of its own") {
  const MockHost host("5:cpuset:/other\n4:memory:/slurm/job\n2:cpu,cpuacct:/job\n0::/\n",
                      "31 1 0:27 / /cg/cpuset rw - cgroup cgroup rw,cpuset\n"
                      "32 1 0:28 / /cg/cpu,cpuacct rw - cgroup cgroup rw,cpu,cpuacct\n"
                      "33 1 0:29 / /cg/memory rw - cgroup cgroup rw,memory\n");
  host.write("cg/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  host.write("cg/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  host.write("cg/cpu,cpuacct/job/cpu.cfs_quota_us", "200000\n");
  host.write("cg/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  host.write("cg/memory/slurm/memory.limit_in_bytes", "9223372036854771712\n");
  host.write("cg/memory/slurm/job/memory.limit_in_bytes", "5000\n");
  host.write("cg/memory/slurm/job/memory.usage_in_bytes", "3000\n");
  host.write("cg/memory/slurm/job/memory.stat", "inactive_file 1\ntotal_inactive_file 2000\n");
  CHECK(host.limits().cpu_quota() == 2);
  CHECK(host.limits().available_memory() == 4000);
}

TEST_CASE("a container sees its own group as the mount") {
  const MockHost host("0::/docker/abc\n", "30 1 0:26 /docker/abc /cg ro - cgroup2 cgroup rw\n");
  host.write("cg/cpu.max", "400000 100000\n");
  host.write("cg/docker/abc/cpu.max", "100000 100000\n");
  CHECK(host.limits().cpu_quota() == 4);
}

TEST_CASE("without /proc the machine is the limit, and a budget that is given stands") {
  const Scratch empty;
  CHECK(HostLimits(empty.folder()).cpu_quota() == detail::unlimited);
  CHECK(HostLimits(empty.folder()).available_memory() >= detail::host_budget(0));
  CHECK(HostLimits(empty.folder()).available_memory() < detail::unlimited);
  CHECK(detail::host_budget(123) == 123);
  CHECK(detail::host_budget(0) < detail::unlimited);
}

}  // namespace
}  // namespace haystack

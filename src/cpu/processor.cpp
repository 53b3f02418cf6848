#include "cpu/executor.hpp"
#include "parallel/host.hpp"

namespace haystack::detail {

Processor cpu_processor(std::uint64_t max_memory, const Tuning& tuning) {
  const std::shared_ptr<Memory> memory = Memory::host(host_budget(max_memory));
  return {memory, tuning, true, [] { return nullptr; },
          [=](unsigned threads) { return std::make_unique<CpuExecutor>(memory, tuning, threads); }};
}

}  // namespace haystack::detail

// The subcommand `info`.
#include <haystack/haystack.hpp>
#include <numeric>

#include "api/access.hpp"
#include "cli/job.hpp"
#include "index/file.hpp"
#include "parallel/host.hpp"

namespace haystack::cli {
namespace {

using detail::Section;
using std::to_string;

void describe_build(Job& job) {
  job.print({"version\t", version(), "\nformat_version\t", to_string(detail::format_version),
             "\nbackends\t", HAYSTACK_WITH_CUDA ? "cuda,cpu" : "cpu", "\nthreads\t",
             to_string(job.threads()), "\nmemory_bytes\t", to_string(detail::host_budget(0)),
             "\n"});
  const Devices devices = find_devices();
  if (devices.usable.empty()) job.print({"no_device\t", devices.problem, "\n"});
  for (const Device& device : devices.usable) {
    job.print({"device\t", to_string(device.id), "\t", device.name, "\t",
               to_string(device.memory_bytes), "\n"});
  }
}

void describe_index(Job& job, const Index& index) {
  const auto line = [&](std::string_view key, std::uint64_t value) {
    job.print({key, "\t", to_string(value), "\n"});
  };
  const auto sizes = detail::section_bytes(detail::Access::arrays_of(index).shape);
  const auto bytes_of = [&](Section section, unsigned transform = 0) {
    return sizes.at(detail::section_number(section, transform));
  };
  const std::uint64_t names = bytes_of(Section::sequence_starts) + bytes_of(Section::name_offsets) +
                              bytes_of(Section::names);
  const std::uint64_t samples = bytes_of(Section::samples) + bytes_of(Section::samples, 1);
  const std::uint64_t all = std::reduce(sizes.begin(), sizes.end());

  line("format_version", detail::format_version);
  job.print({"strands\t", index.forward_only() ? "forward" : "both", "\n"});
  line("sa_rate", index.sa_rate());
  line("sequences", index.sequence_count());
  line("bases", index.base_count());
  line("file_bytes", index.size_in_bytes());
  line("name_bytes", names);
  line("text_bytes", bytes_of(Section::text));
  line("rank_bytes", all - names - bytes_of(Section::text) - samples);
  line("sample_bytes", samples);
  for (std::uint32_t i = 0; i < index.sequence_count(); ++i) {
    job.print({"sequence\t"});
    line(index.sequence_name(i), index.sequence_length(i));
  }
}

}  // namespace

void run_info(Job& job) {
  if (job.arguments.index) {
    describe_index(job, job.open_index());
  } else {
    describe_build(job);
  }
}

}  // namespace haystack::cli

// The subcommands `index` and `verify`.
#include <malloc.h>

#include <algorithm>
#include <haystack/haystack.hpp>
#include <utility>

#include "api/access.hpp"
#include "backend/choose.hpp"
#include "cli/job.hpp"
#include "index/file.hpp"
#include "io/reference_data.hpp"
#include "parallel/host.hpp"

namespace haystack::cli {
namespace {

using detail::Access;

Reference read_reference(Job& job) {
  constexpr std::string_view stage = "read reference";
  Reference reference(job.threads());
  auto& settings = Access::data_of(reference).settings;
  settings.max_memory = detail::host_budget(job.resources().max_memory);
  settings.on_block = [&job, stage](const detail::BlockReader& reader) {
    const auto size = static_cast<double>(reader.file_size().value_or(detail::unlimited));
    job.reporter.progress({stage, static_cast<double>(reader.bytes_read()) / (size + 1), 0});
  };
  return job.reporter.stage(stage, [&] {
    for (const std::string& path : job.arguments.references) reference.add_file(path);
#ifdef __GLIBC__
    malloc_trim(0);  // Or each parsing thread's freed buffers would count against the build.
#endif
    return std::move(reference);
  });
}

}  // namespace

void run_index(Job& job) {
  detail::choose_devices(job.resources());  // Refuses a missing GPU before the long read.
  Reference reference = read_reference(job);

  // Only once the build is under way, so that a refusal is the one line of a failed command.
  Resources resources = job.resources();
  bool started = false;
  resources.on_progress = [&](const Progress& report) {
    if (!std::exchange(started, true)) job.note_missing_gpu();
    job.reporter.progress(report);
  };
  const Index index = Index::build(std::move(reference), job.arguments.build, resources);

  job.reporter.progress({"write index", 0, 0});
  detail::save_index(Access::arrays_of(index), job.output, job.threads());
  job.reporter.progress({"write index", 1, 0});
}

void run_verify(Job& job) {
  const Index index = job.open_index();
  job.note_missing_gpu();
  index.verify(job.resources());
  job.reporter.note("the index agrees with its text");
}

}  // namespace haystack::cli

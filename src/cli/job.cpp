#include "cli/job.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <haystack/haystack.hpp>
#include <utility>

#include "cli/signals.hpp"
#include "io/messages.hpp"
#include "parallel/threads.hpp"

namespace haystack::cli {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> inputs_of(const Arguments& arguments) {
  std::vector<std::string> paths = arguments.references;
  if (arguments.index) paths.push_back(*arguments.index);
  for (const QueryInput& input : arguments.queries) {
    if (input.patterns.empty()) paths.push_back(input.path);
  }
  return paths;
}

void check_inputs(const Arguments& arguments) {
  const std::vector<std::string> paths = inputs_of(arguments);
  const auto from_stdin = std::ranges::count(paths, "-");
  if (from_stdin > 1) throw ArgumentError("standard input can be read only once");
  if (from_stdin == 1 && arguments.shard.under_mpi && arguments.shard.ranks > 1) {
    throw ArgumentError("MPI gives standard input to one rank only; name a file instead");
  }
  for (const std::string& path : paths) {
    if (path == "-") continue;
    if (access(path.c_str(), R_OK) != 0) detail::throw_file_error("open", path);
    std::error_code absent;
    if (arguments.output != "-" && fs::is_regular_file(path, absent) &&
        fs::equivalent(path, arguments.output, absent)) {
      throw ArgumentError("the output would replace the input " + detail::in_quotes(path));
    }
  }
}

Arguments settled(Arguments arguments) {
  Resources& resources = arguments.resources;
  resources.threads = detail::thread_count(resources.threads);
  arguments.output = arguments.shard.own_output(arguments.output);
  if (resources.backend != Backend::cpu) {
    resources.devices = arguments.shard.own_devices(resources.devices);
  }
  check_inputs(arguments);
  return arguments;
}

}  // namespace

Job::Job(Arguments given)
    : arguments(settled(std::move(given))),
      reporter(arguments.verbosity, arguments.command != Command::verify &&
                                        arguments.output == "-" && isatty(STDOUT_FILENO) != 0),
      output(arguments.output, remove_when_stopped) {
  arguments.resources.on_progress = [this](const Progress& report) { reporter.progress(report); };
}

Index Job::open_index() {
  return reporter.stage("open index", [&] {
    return Index::open(arguments.index.value_or(""),
                       {.checksum = arguments.checksum, .threads = threads()});
  });
}

void Job::note_missing_gpu() {
  if (resources().backend != Backend::automatic || !resources().devices.empty()) return;
  if (reporter.quiet()) return;
  const Devices devices = find_devices();
  if (devices.usable.empty()) reporter.note("using the CPU: " + devices.problem);
}

void Job::print(std::initializer_list<std::string_view> parts) {
  constexpr std::size_t buffer_bytes = std::size_t{1} << 16;
  for (const std::string_view part : parts) unwritten_ += part;
  if (unwritten_.size() < buffer_bytes) return;
  output.write(unwritten_);
  unwritten_.clear();
}

void Job::finish() {
  output.write(std::exchange(unwritten_, {}));
  output.commit();
}

}  // namespace haystack::cli

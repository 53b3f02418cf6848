#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <exception>
#include <haystack/errors.hpp>
#include <new>
#include <utility>

#include "cli/job.hpp"
#include "cli/signals.hpp"

namespace haystack::cli {
namespace {

constexpr int usage_status = 2;

/// Or the output file could take the number of a closed stream, and with it the messages.
void occupy_closed_streams() {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
  }
}

void run(Arguments arguments) {
  const Clock::time_point start = Clock::now();
  Job job(std::move(arguments));
  switch (job.arguments.command) {
    case Command::index:
      run_index(job);
      break;
    case Command::extract:
      run_extract(job);
      break;
    case Command::info:
      run_info(job);
      break;
    case Command::verify:
      run_verify(job);
      break;
    default:
      run_search(job);
  }
  job.finish();
  job.reporter.time("total", seconds_since(start));
}

}  // namespace
}  // namespace haystack::cli

int main(int argc, char** argv) {
  using namespace haystack::cli;
  occupy_closed_streams();
  handle_signals();
  try {
    if (std::optional<Arguments> arguments = parse_arguments(argc, argv))
      run(std::move(*arguments));
    return EXIT_SUCCESS;
  } catch (const haystack::ArgumentError& error) {
    say(error.what());
    return usage_status;
  } catch (const haystack::FileError& error) {
    if (error.error_number() == EPIPE) return EXIT_SUCCESS;  // The reader has all that it wants.
    say(error.what());
  } catch (const std::bad_alloc&) {
    say("out of host memory");
  } catch (const std::exception& error) {
    say(error.what());
  }
  return EXIT_FAILURE;
}

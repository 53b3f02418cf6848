#include "cli/signals.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <string_view>
#include <tuple>

namespace haystack::cli {
namespace {

/// Schedulers also warn of a time limit with the last three.
constexpr std::array stop_signals{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU};

std::array<char, PATH_MAX> temporary_path{};
std::atomic_flag bus_error_seen;

void remove_temporary() {
  if (temporary_path[0] != '\0') unlink(temporary_path.data());
}

// Dying of the signal itself tells a shell's loop to stop too.
extern "C" void on_stop(int signal) {
  remove_temporary();
  std::signal(signal, SIG_DFL);
  raise(signal);
}

extern "C" void on_bus_error(int /*signal*/) {
  constexpr std::string_view message =
      "haystack: an input file was cut short or became unreadable while it was in use\n";
  while (bus_error_seen.test_and_set()) pause();  // Every searching thread may come here.
  std::ignore = write(STDERR_FILENO, message.data(), message.size());
  remove_temporary();
  _exit(EXIT_FAILURE);
}

}  // namespace

void handle_signals() {
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGBUS, on_bus_error);
  for (const int signal : stop_signals) {
    // As under nohup, a signal that came ignored stays so.
    if (std::signal(signal, on_stop) == SIG_IGN) std::signal(signal, SIG_IGN);
  }
  std::atexit(remove_temporary);  // OpenMP calls `exit` if it cannot start a thread.
}

void remove_when_stopped(const std::filesystem::path& temporary) {
  temporary.native().copy(temporary_path.data(), temporary_path.size() - 1);
}

}  // namespace haystack::cli

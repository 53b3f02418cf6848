// All that the command says on standard error.
#pragma once

#include <chrono>
#include <cstdint>
#include <haystack/options.hpp>
#include <mutex>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"

namespace haystack::cli {

using Clock = std::chrono::steady_clock;

inline double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Adds its own lifetime to a total.
class Timer {
 public:
  explicit Timer(double& seconds) : seconds_(seconds) {}
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() { seconds_ += seconds_since(start_); }

 private:
  double& seconds_;
  Clock::time_point start_ = Clock::now();
};

/// Writes "haystack: " and the message, as one line.
void say(std::string_view message);

/// Thread-safe.
class Reporter {
 public:
  /// Progress is shown on a terminal, unless results would run through it.
  Reporter(Verbosity verbosity, bool results_on_terminal);
  Reporter(const Reporter&) = delete;
  Reporter& operator=(const Reporter&) = delete;
  ~Reporter();

  bool quiet() const { return verbosity_ == Verbosity::quiet; }
  bool verbose() const { return verbosity_ == Verbosity::verbose; }

  /// Unless quiet.
  void note(std::string_view message);
  /// If verbose.
  void time(std::string_view stage, double seconds, std::string_view remark = {});
  /// Replaces the line of progress.
  void status(std::string_view text);
  /// Shows a stage's progress, and at its end its time.
  void progress(const Progress& report);

  /// Runs `work` as a stage.
  template <class Work>
  auto stage(std::string_view name, const Work& work) {
    progress({name, 0, 0});
    auto result = work();
    progress({name, 1, 0});
    return result;
  }

 private:
  void erase_status();

  Verbosity verbosity_;
  bool shows_progress_;
  std::recursive_mutex mutex_;
  Clock::time_point next_status_, stage_start_;
  std::string stage_;  ///< Empty between stages.
  bool status_shown_ = false;
};

}  // namespace haystack::cli

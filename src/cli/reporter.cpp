#include "cli/reporter.hpp"

#include <unistd.h>

#include <cstdio>
#include <iomanip>
#include <sstream>

#include "io/messages.hpp"
#include "parallel/memory.hpp"

namespace haystack::cli {
namespace {

using namespace std::chrono_literals;

/// Work that ends sooner shows no progress at all.
constexpr auto first_status_after = 500ms;
constexpr auto status_period = 100ms;

void write(const std::string& text) { std::fputs(text.c_str(), stderr); }

}  // namespace

void say(std::string_view message) { write("haystack: " + detail::printable(message) + "\n"); }

Reporter::Reporter(Verbosity verbosity, bool results_on_terminal)
    : verbosity_(verbosity),
      shows_progress_(!quiet() && !results_on_terminal && isatty(STDERR_FILENO) != 0),
      next_status_(Clock::now() + first_status_after) {}

Reporter::~Reporter() { erase_status(); }

void Reporter::note(std::string_view message) {
  if (quiet()) return;
  const std::scoped_lock lock(mutex_);
  erase_status();
  say(message);
}

void Reporter::time(std::string_view stage, double seconds, std::string_view remark) {
  if (!verbose()) return;
  std::ostringstream line;
  line << std::left << std::setw(16) << stage << std::right << std::setw(9) << std::fixed
       << std::setprecision(3) << seconds << " s" << (remark.empty() ? "" : "  ") << remark;
  note(line.str());
}

void Reporter::status(std::string_view text) {
  const std::scoped_lock lock(mutex_);
  if (!shows_progress_ || Clock::now() < next_status_) return;
  write("\rhaystack: " + std::string(text) + "\x1b[K");
  status_shown_ = true;
  next_status_ = Clock::now() + status_period;
}

void Reporter::progress(const Progress& report) {
  const std::scoped_lock lock(mutex_);
  if (report.fraction < 1) {
    if (report.stage != stage_) {
      stage_ = report.stage;
      stage_start_ = Clock::now();
      if (status_shown_) next_status_ = stage_start_;
    }
    const auto percent = static_cast<int>(100 * report.fraction);
    status(report.fraction == 0 ? stage_ : stage_ + ": " + std::to_string(percent) + "%");
  } else if (report.stage == stage_) {
    time(stage_, seconds_since(stage_start_),
         report.peak_bytes == 0 ? "" : "peak " + detail::format_size(report.peak_bytes));
    stage_.clear();
  }
}

void Reporter::erase_status() {
  if (status_shown_) std::fputs("\r\x1b[K", stderr);
  status_shown_ = false;
}

}  // namespace haystack::cli

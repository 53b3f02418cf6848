// Timing, and the table of results.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace haystack::bench {

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

double seconds_of(const std::function<void()>& work);

/// The median of what `repeats` calls return: their seconds. Slow work gets fewer calls, since
/// they end once a second is spent.
double median_seconds(unsigned repeats, const std::function<double(unsigned repeat)>& timed);

/// Throws unless an answer is right.
void check(bool right, const std::string& fault);

/// With two decimals.
std::string format_number(double value);

struct Row {
  std::string name;
  std::string place;  ///< Where the work ran.
  double seconds = 0;
  std::uint64_t amount = 0;  ///< Of `unit`; 0 if a rate would mean nothing.
  std::string unit{};
  std::uint64_t peak_bytes = 0;
  std::string note{};

  double rate() const { return static_cast<double>(amount) / seconds; }
};

/// Prints and saves each row as it comes, so that a run that is cut short loses nothing.
class Report {
 public:
  Report(const std::string& text, unsigned threads, std::string json_path);

  void add(const Row& row);

  /// Records it if `work` throws, and returns either way.
  void attempt(const std::string& what, const std::function<void()>& work);
  bool failed() const { return !failures_.empty(); }

 private:
  void save() const;

  std::string json_path_;
  std::string heading_;
  std::vector<std::string> rows_, failures_;  ///< As JSON.
};

}  // namespace haystack::bench

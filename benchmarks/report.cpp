#include "report.hpp"

#include <algorithm>
#include <fstream>
#include <haystack/system.hpp>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <stdexcept>
#include <utility>

namespace haystack::bench {
namespace {

std::string json_string(std::string_view text) {
  std::ostringstream json;
  json << std::hex << std::setfill('0');
  for (const char letter : text) {
    const unsigned byte = static_cast<unsigned char>(letter);
    if (byte < ' ' || letter == '"' || letter == '\\') {
      json << "\\u" << std::setw(4) << byte;
    } else {
      json << letter;
    }
  }
  return '"' + json.str() + '"';
}

std::string json_array(const std::vector<std::string>& items) {
  std::string json = "[";
  for (const std::string& item : items) json += (json.size() > 1 ? ",\n  " : "\n  ") + item;
  return json + ']';
}

/// As "12.35 M".
std::string with_prefix(double value) {
  for (const char* prefix : {"", " k", " M"}) {
    if (value < 1000) return format_number(value) + prefix;
    value /= 1000;
  }
  return format_number(value) + " G";
}

std::string processor_name() {
  std::ifstream file("/proc/cpuinfo");
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("model name")) return line.substr(line.find(':') + 2);
  }
  return "unknown";
}

void print_columns(const std::string& name, const std::string& place, const std::string& amount,
                   const std::string& seconds, const std::string& rate, const std::string& peak,
                   const std::string& note) {
  std::cout << std::left << std::setw(24) << name << ' ' << std::setw(8) << place << std::right
            << std::setw(10) << amount << std::setw(11) << seconds << std::setw(20) << rate
            << std::setw(11) << peak << "  " << note << '\n'
            << std::flush;
}

}  // namespace

double seconds_of(const std::function<void()>& work) {
  const Stopwatch watch;
  work();
  return watch.seconds();
}

double median_seconds(unsigned repeats, const std::function<double(unsigned)>& timed) {
  const Stopwatch watch;
  std::vector<double> seconds{timed(0)};
  for (unsigned i = 1; i < repeats && watch.seconds() < 1; ++i) seconds.push_back(timed(i));
  std::ranges::sort(seconds);
  return (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
}

void check(bool right, const std::string& fault) {
  if (!right) throw std::runtime_error(fault);
}

std::string format_number(double value) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(2) << value;
  return text.str();
}

Report::Report(const std::string& text, unsigned threads, std::string json_path)
    : json_path_(std::move(json_path)) {
  const Devices devices = find_devices();
  const std::string gpu = devices.usable.empty() ? "none" : devices.usable.front().name;
  const std::string cpu = processor_name();
  heading_ = "\"version\": " + json_string(version()) + ", \"text\": " + json_string(text) +
             ", \"gpu\": " + json_string(gpu) + ", \"cpu\": " + json_string(cpu) +
             ", \"threads\": " + std::to_string(threads);
  save();
  std::cout << "haystack " << version() << "; " << text << "\nGPU: " << gpu << "; CPU: " << cpu
            << "; threads: " << threads << "\n\n";
  print_columns("case", "on", "amount", "seconds", "rate", "peak bytes", "");
}

void Report::add(const Row& row) {
  const bool has_rate = row.amount != 0;
  print_columns(
      row.name, row.place, has_rate ? with_prefix(static_cast<double>(row.amount)) : "",
      std::to_string(row.seconds), has_rate ? with_prefix(row.rate()) + ' ' + row.unit + "/s" : "",
      row.peak_bytes != 0 ? with_prefix(static_cast<double>(row.peak_bytes)) : "", row.note);
  std::ostringstream json;
  json << "{\"case\": " << json_string(row.name) << ", \"on\": " << json_string(row.place)
       << ", \"seconds\": " << row.seconds << ", \"amount\": " << row.amount
       << ", \"unit\": " << json_string(row.unit) << ", \"peak_bytes\": " << row.peak_bytes
       << ", \"note\": " << json_string(row.note) << '}';
  rows_.push_back(json.str());
  save();
}

void Report::attempt(const std::string& what, const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    const std::string failure = what + ": " + error.what();
    std::cerr << "FAILED " << failure << '\n';
    failures_.push_back(json_string(failure));
    save();
  }
}

void Report::save() const {
  if (json_path_.empty()) return;
  std::ofstream file(json_path_);
  file << '{' << heading_ << ",\n \"rows\": " << json_array(rows_)
       << ",\n \"failures\": " << json_array(failures_) << "}\n";
  check(file.flush().good(), "cannot write " + json_path_);
}

}  // namespace haystack::bench

// What every subcommand works with.
#pragma once

#include <haystack/index.hpp>
#include <initializer_list>
#include <string>
#include <string_view>

#include "cli/arguments.hpp"
#include "cli/reporter.hpp"
#include "io/output_file.hpp"

namespace haystack::cli {

struct Job {
  /// Settles this process's threads, devices and output. The output is opened first, so that no
  /// long work ends at a folder that cannot be written.
  explicit Job(Arguments given);

  const Resources& resources() const { return arguments.resources; }
  unsigned threads() const { return arguments.resources.threads; }

  Index open_index();
  /// Says so if `--backend auto` finds no GPU.
  void note_missing_gpu();

  /// Buffered output, for subcommands that write little by little.
  void print(std::initializer_list<std::string_view> parts);
  /// Makes the output whole; a second call does nothing.
  void finish();

  Arguments arguments;
  Reporter reporter;
  detail::OutputFile output;

 private:
  std::string unwritten_;
};

void run_index(Job& job);
void run_search(Job& job);
void run_extract(Job& job);
void run_info(Job& job);
void run_verify(Job& job);

}  // namespace haystack::cli

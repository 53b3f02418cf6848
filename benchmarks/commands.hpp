// The subcommands. main.cpp describes their options.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "reads.hpp"
#include "report.hpp"
#include "texts.hpp"

namespace haystack::bench {

struct GenerateCommand {
  std::string fasta_output, fastq_output;
  std::uint64_t reads = 1'000'000;
  std::uint64_t length = read_length;
  double error_rate = read_error_rate;
};

struct BuildCommand {
  std::vector<std::string> places;
  std::uint64_t max_memory = 0;
  unsigned repeats = 1;
  bool hard = false, motifs = false, verify = false, tables = true;
  std::string libcubwt;
};

struct SearchCommand {
  std::vector<std::string> cases, places;
  unsigned repeats = 3;
  std::uint64_t reads = 10'000'000, kmers = 20'000'000, rows = 200'000'000;
  std::uint64_t mismatch_queries = 1'000'000, guides = 10'000, heavy_hits = 1'000'000;
  std::uint64_t chromosome = 0;
  std::uint64_t cpu_divisor = 50;
  std::uint64_t cpu_prepare = 1'500'000'000;
  std::uint64_t max_gpu_memory = 0, budget = 12'000'000'000;
  std::string mem_reference, mem_query;
  std::string minibwa, minibwa_index;
};

void run(const GenerateCommand& command, const Source& source);
void run(const BuildCommand& command, const Source& source, Report& report);
void run(const SearchCommand& command, const Source& source, Report& report);

}  // namespace haystack::bench

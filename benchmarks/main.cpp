#include <CLI/CLI.hpp>
#include <cmath>
#include <iostream>
#include <sstream>

#include "cases.hpp"
#include "commands.hpp"
#include "peers.hpp"

namespace haystack::bench {
namespace {

/// Rewrites "3.1G" as its digits; returns a message if it is no size.
std::string expand_size(std::string& text) {
  std::istringstream stream(text);
  double value = -1;
  std::string suffix;
  const bool is_number = static_cast<bool>(stream >> value);
  stream >> suffix;
  const std::map<std::string, double> factors{{"", 1}, {"k", 1e3}, {"M", 1e6}, {"G", 1e9}};
  if (!is_number || !factors.contains(suffix) || value < 0 || value * factors.at(suffix) > 1e15) {
    return text + " is not a size such as 500k, 70M or 3.1G";
  }
  text = std::to_string(std::llround(value * factors.at(suffix)));
  return "";
}

CLI::Option* add_size(CLI::App& app, const std::string& name, std::uint64_t& value,
                      const std::string& help, std::uint64_t least = 1) {
  return app.add_option(name, value, help)
      ->transform(CLI::Validator(expand_size, ""))
      ->check(CLI::Range(least, detail::unlimited).description(""))
      ->type_name("SIZE");
}

void add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values,
              const std::vector<std::string>& choices, const std::string& help) {
  app.add_option(name, values, help)
      ->delimiter(',')
      ->check(CLI::IsMember(choices))
      ->default_str("");
}

void add_repeats(CLI::App& app, unsigned& repeats) {
  app.add_option("--repeats", repeats, "Timed runs; the median counts")->check(CLI::Range(1, 1000));
}

CLI::App& add_command(CLI::App& app, const std::string& name, const std::string& help,
                      Source& source) {
  CLI::App& command = *app.add_subcommand(name, help);
  CLI::Option* size = add_size(command, "--size", source.size, "Bases to generate", smallest_text);
  CLI::Option* kind = command.add_option("--text", source.kind, "What to generate")
                          ->check(CLI::IsMember(text_kinds()));
  command.add_option("--fasta", source.fasta, "Use this file instead")
      ->check(CLI::ExistingFile)
      ->excludes(size, kind);
  command.add_option("--seed", source.seed, "For the text and the reads");
  command.add_option("-t,--threads", source.threads, "Host threads")
      ->check(CLI::Range(1U, limits::threads));
  return command;
}

void add_options(CLI::App& app, GenerateCommand& command) {
  CLI::App& outputs = *app.add_option_group("Outputs")->require_option();
  outputs.add_option("-o,--output", command.fasta_output, "Write the text as FASTA");
  outputs.add_option("--fastq", command.fastq_output,
                     "Write reads named NUMBER:SEQUENCE:STRAND:START, with START from 0");
  add_size(app, "--reads", command.reads, "How many reads");
  add_size(app, "--read-length", command.length, "Bases in each");
  app.add_option("--error-rate", command.error_rate, "The chance of a substitution at each base")
      ->check(CLI::Range(0.0, 0.75));
}

void add_options(CLI::App& app, BuildCommand& command) {
  add_list(app, "--on", command.places, {"device", "cpu"},
           "By default the device, if there is one");
  add_size(app, "--max-memory", command.max_memory, "The budget there; 0 is what is free", 0);
  add_repeats(app, command.repeats);
  app.add_flag("--verify", command.verify, "Check every row of the index");
  CLI::Option* motifs = app.add_flag("--motifs", command.motifs,
                                     "Plant and locate motifs at the ends, and near 2^31 and 2^32");
  app.add_flag("!--no-tables", command.tables, "Do not time the device's look-up tables");
  CLI::Option* libcubwt =
      app.add_option("--libcubwt", command.libcubwt, "Also time this shared build of libcubwt")
          ->check(CLI::ExistingFile);
  app.add_flag("--hard", command.hard, "Time each hard text, at --size and at a tenth of it")
      ->excludes(motifs, libcubwt, app.get_option("--fasta"), app.get_option("--text"));
}

void add_options(CLI::App& app, SearchCommand& command) {
  add_list(app, "--cases", command.cases, case_names(), "By default all");
  add_list(app, "--on", command.places, {"device", "budget", "host", "cpu"},
           "By default all that there are: on the GPU with the batch resident, the same under "
           "--budget, on the GPU from and to host memory, and on the CPU");
  add_repeats(app, command.repeats);
  add_size(app, "--reads", command.reads, "150-base reads; the other read batches scale with it");
  add_size(app, "--kmers", command.kmers, "32-mers to count");
  add_size(app, "--rows", command.rows, "Random rows to locate");
  add_size(app, "--mismatch-queries", command.mismatch_queries, "32-mers to locate inexactly");
  add_size(app, "--guides", command.guides, "Guides to count");
  add_size(app, "--heavy-hits", command.heavy_hits, "Hits expected of the heavy seed, at least");
  app.add_option("--chromosome", command.chromosome, "The sequence to use as one query, from 0");
  add_size(app, "--cpu-divisor", command.cpu_divisor, "The CPU takes one query in this many");
  add_size(app, "--cpu-prepare", command.cpu_prepare, "Query bases that the CPU prepares for", 0);
  add_size(app, "--max-gpu-memory", command.max_gpu_memory, "0 is what is free", 0);
  add_size(app, "--budget", command.budget, "Bytes for the index, its tables and scratch space");
  const auto add_pair = [](CLI::Option* file, CLI::Option* other) {
    other->needs(file->check(CLI::ExistingFile)->needs(other));
  };
  CLI::Option* mem_reference =
      app.add_option("--mem-reference", command.mem_reference, "The genome to index for 'mem'");
  add_pair(mem_reference, app.add_option("--mem-query", command.mem_query, "The other genome"));
  if (with_minibwa) {
    CLI::Option* library =
        app.add_option("--minibwa", command.minibwa, "Also time this shared build of minibwa");
    add_pair(library, app.add_option("--minibwa-index", command.minibwa_index,
                                     "The prefix of its index of the same text"));
  }
}

/// Fills in the default places, and refuses those on a GPU that is not there.
void choose_places(std::vector<std::string>& places, const std::vector<std::string>& with_gpu) {
  const Devices devices = find_devices();
  if (places.empty()) places = devices.usable.empty() ? std::vector<std::string>{"cpu"} : with_gpu;
  for (const std::string& place : places) {
    check(place == "cpu" || !devices.usable.empty(), devices.problem);
  }
}

int run_program(int argc, char** argv) {
  Source source;
  GenerateCommand generate;
  BuildCommand build;
  SearchCommand search;
  std::string json_path;

  CLI::App app("Benchmarks of haystack that check their answers. Sizes are decimal: 1G is 10^9.");
  app.require_subcommand(1)->option_defaults()->always_capture_default();
  CLI::App& generating = add_command(app, "generate", "Write a text, or reads from it", source);
  CLI::App& building = add_command(app, "build", "Time construction", source);
  CLI::App& searching = add_command(app, "search", "Time searches", source);
  add_options(generating, generate);
  add_options(building, build);
  add_options(searching, search);
  for (CLI::App* command : {&building, &searching}) {
    command->add_option("--json", json_path, "Also write the table to this file");
  }
  CLI11_PARSE(app, argc, argv);

  if (generating.parsed()) {
    run(generate, source);
    return 0;
  }
  choose_places(build.places, {"device"});
  choose_places(search.places, {"device", "budget", "host", "cpu"});
  check(!search.mem_reference.empty() || std::ranges::count(search.cases, "mem") == 0,
        "the case 'mem' needs --mem-reference and --mem-query");
  if (search.cases.empty()) search.cases = case_names();
  Report report(build.hard ? "hard texts" : source.description(), source.threads, json_path);
  if (building.parsed()) {
    run(build, source, report);
  } else {
    run(search, source, report);
  }
  return report.failed() ? 1 : 0;
}

}  // namespace
}  // namespace haystack::bench

int main(int argc, char** argv) {
  try {
    return haystack::bench::run_program(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "haystack-bench: " << error.what() << '\n';
    return 1;
  }
}

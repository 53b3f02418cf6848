#include "cli/arguments.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <functional>
#include <haystack/haystack.hpp>
#include <utility>

#include "cli/values.hpp"
#include "io/messages.hpp"
#include "io/output_file.hpp"
#include "parallel/memory.hpp"

namespace haystack::cli {
namespace {

using detail::in_quotes;
using detail::unlimited;
using Text = const std::string&;

void check_pattern(Text pattern) {
  const auto bad = std::ranges::find(pattern, symbol::separator, encode);
  if (bad == pattern.end()) return;
  throw ArgumentError("in " + in_quotes(pattern) + ", " + detail::not_a_symbol(*bad));
}

/// The position of `word` among `choices`.
std::size_t choose(Text word, std::initializer_list<std::string_view> choices) {
  const auto* found = std::ranges::find(choices, word);
  if (found != choices.end()) return found - choices.begin();
  std::string list;
  for (const std::string_view choice : choices)
    list.append(list.empty() ? "" : ", ").append(choice);
  throw ArgumentError(in_quotes(word) + " is not one of " + list);
}

class Parser {
 public:
  Parser();
  std::optional<Arguments> parse(int argc, char** argv);

 private:
  void begin(Command command, Text name, Text summary, Text details);
  CLI::Option* option(Text names, Text value_name, Text help, std::function<void(Text)> take);
  template <class Number>
  void number(Text names, Text help, Number& target, std::uint64_t least,
              std::uint64_t most = unlimited);

  CLI::Option* add_index();
  void add_queries();
  void add_mismatches();
  void add_max_hits(std::uint64_t by_default);
  void add_intervals(std::uint64_t min_length, std::uint64_t max_hits);
  void add_output();
  void add_resources();
  void add_common();
  void collect_queries(const CLI::App& command);

  CLI::App app_{"haystack: an FM-index for DNA, on a GPU or on the CPU.", "haystack"};
  CLI::App* command_ = nullptr;  ///< The one that options are added to.
  std::string group_;
  /// Each command's own starting values.
  std::vector<std::pair<const CLI::App*, std::function<void()>>> defaults_;
  Arguments arguments_;
  std::vector<std::string> files_, patterns_;
};

Parser::Parser() {
  app_.set_version_flag("--version", "haystack " + std::string(version()), "Print the version");
  app_.require_subcommand(0, 1);
  app_.get_formatter()->column_width(32);
  app_.footer(
      "Example:\n  haystack index genome.fa.gz -o genome.hay\n"
      "  haystack smem genome.hay reads.fq.gz > seeds.tsv\n\n"
      "`haystack SUBCOMMAND --help` gives the options and the output of each.");

  begin(Command::index, "index", "Build an index of reference sequences",
        "Example: haystack index genome.fa.gz -o genome.hay");
  command_->add_option("REF", arguments_.references, "FASTA or FASTQ, plain or gzip; - is stdin")
      ->type_name("")
      ->required();
  option("-o,--output", "INDEX", "The file to write", [&](Text path) {
    arguments_.output = path;
  })->required();
  command_->add_flag("--forward-only", arguments_.build.forward_only,
                     "Leave out the reverse strand");
  number("--sa-rate", "Store one position in N; lower is larger, and locates faster [16]",
         arguments_.build.sa_rate, 1, limits::sa_rate);
  add_resources();

  begin(Command::count, "count", "Count the places where each whole query matches",
        "Output, one line per query: query, count.");
  add_queries();
  add_mismatches();
  add_resources();

  begin(Command::locate, "locate", "List the places where each whole query matches",
        "Output, one BED6 line per hit: sequence, start, end, query, mismatches, strand.");
  add_queries();
  add_mismatches();
  add_max_hits(LocateOptions().max_hits);
  add_resources();

  const std::string intervals =
      "Output, one line per query interval: query, start, end, count, and then\n"
      "sequence:strand:start for each hit. Coordinates are 0-based and half-open.";
  begin(Command::smem, "smem", "Find the matches that lie inside no longer match", intervals);
  add_queries();
  add_intervals(SmemOptions().min_length, SmemOptions().max_hits);
  number("--min-occ", "The fewest hits that a match must have [1]", arguments_.min_occurrences, 1);
  add_resources();

  begin(Command::mem, "mem", "Find every match that extends neither left nor right", intervals);
  add_queries();
  add_intervals(MemOptions().min_length, MemOptions().max_hits);
  add_resources();

  begin(Command::extract, "extract", "Print regions of the reference as FASTA",
        "Example: haystack extract genome.hay chr1:10,001-10,200 chrM");
  add_index()->required();
  command_->add_option("REGION", arguments_.regions, "NAME or NAME:FROM-TO, 1-based and inclusive")
      ->type_name("")
      ->required();
  add_output();
  add_common();

  begin(Command::info, "info", "Describe an index, or this build and its devices", "");
  add_index();
  add_output();
  add_common();

  begin(Command::verify, "verify", "Check every row of an index against its own text", "");
  add_index()->required();
  add_resources();
}

void Parser::begin(Command command, Text name, Text summary, Text details) {
  command_ = app_.add_subcommand(name, summary)->footer(details);
  defaults_.emplace_back(command_, [this, command] { arguments_.command = command; });
  command_->preparse_callback([this, chosen = command_](std::size_t) {
    for (const auto& [owner, apply] : defaults_) {
      if (owner == chosen) apply();
    }
  });
  group_ = "Options";
}

CLI::Option* Parser::option(Text names, Text value_name, Text help,
                            std::function<void(Text)> take) {
  const std::string name = names.substr(names.find("--"));
  const auto take_or_explain = [name, take = std::move(take)](Text value) {
    try {
      take(value);
    } catch (const ArgumentError& error) {
      throw ArgumentError(name + ": " + error.what());
    }
  };
  return command_->add_option_function<std::string>(names, take_or_explain, help)
      ->type_name(value_name)
      ->group(group_);
}

template <class Number>
void Parser::number(Text names, Text help, Number& target, std::uint64_t least,
                    std::uint64_t most) {
  option(names, "N", help, [&target, least, most](Text value) {
    target = static_cast<Number>(parse_number(value, least, most));
  });
}

CLI::Option* Parser::add_index() {
  command_
      ->add_flag_callback(
          "--no-checksum", [&] { arguments_.checksum = false; },
          "Trust the index, and open it without reading all of it")
      ->group("Resources");
  return command_
      ->add_option_function<std::string>(
          "INDEX", [&](Text path) { arguments_.index = path; }, "A file made by `haystack index`")
      ->type_name("");
}

void Parser::add_queries() {
  add_index()->required();
  command_
      ->add_option("QUERIES", files_,
                   "FASTA, FASTQ or one sequence a line, plain or gzip; - is stdin")
      ->type_name("");
  command_->add_option("-p,--pattern", patterns_, "A query, named by its own text; may be repeated")
      ->type_name("SEQ")
      ->allow_extra_args(false);
  add_output();
  option("--match", "RULE",
         "exact: ambiguity codes match nothing [default]\n"
         "degenerate: a query's codes match the bases that they stand for\n"
         "iupac: codes on both sides match if they share a base",
         [&](Text name) { arguments_.rule = MatchRule::named(name); });
  option("--shard", "I/N|auto",
         "Search only share I of N, from 0. auto asks Slurm or MPI,\n"
         "and writes to the -o FILE with .I-of-N appended",
         [&](Text value) { arguments_.shard = Shard::parse(value); })
      ->group("Resources");
}

void Parser::add_mismatches() {
  number("-k,--mismatches", "Allow up to N mismatches, at most 4 [0]", arguments_.mismatches, 0,
         limits::mismatches);
}

void Parser::add_max_hits(std::uint64_t by_default) {
  defaults_.emplace_back(command_, [this, by_default] { arguments_.max_hits = by_default; });
  const std::string shown = by_default == all_hits ? "all" : std::to_string(by_default);
  option("--max-hits", "N|all", "List at most N hits of a match; 0 only counts [" + shown + "]",
         [&](Text value) {
           arguments_.max_hits = value == "all" ? all_hits : parse_number(value, 0, unlimited);
         });
}

void Parser::add_intervals(std::uint64_t min_length, std::uint64_t max_hits) {
  defaults_.emplace_back(command_, [this, min_length] { arguments_.min_length = min_length; });
  number("-l,--min-length", "The shortest match [" + std::to_string(min_length) + "]",
         arguments_.min_length, 1);
  add_max_hits(max_hits);
  option("--format", "tsv|paf", "paf has one line per hit [tsv]",
         [&](Text name) { arguments_.paf = choose(name, {"tsv", "paf"}) == 1; });
}

void Parser::add_output() {
  option("-o,--output", "FILE", "Appears only once it is whole [standard output]",
         [&](Text path) { arguments_.output = path; });
}

void Parser::add_resources() {
  Resources& resources = arguments_.resources;
  group_ = "Resources";
  option("--backend", "auto|cuda|cpu", "auto uses a GPU if there is one [auto]", [&](Text name) {
    constexpr std::array backends{Backend::automatic, Backend::cuda, Backend::cpu};
    resources.backend = backends.at(choose(name, {"auto", "cuda", "cpu"}));
  });
  option("--devices", "0,1", "CUDA devices; searches use all, other work the first",
         [&](Text list) { resources.devices = parse_devices(list); });
  option("--max-memory", "SIZE", "Host memory, as 800M or 12G [what is available]",
         [&](Text size) { resources.max_memory = parse_size(size); });
  option("--max-gpu-memory", "SIZE", "Memory on each device [what is free]",
         [&](Text size) { resources.max_gpu_memory = parse_size(size); });
  add_common();
}

void Parser::add_common() {
  group_ = "Resources";
  number("-t,--threads", "Threads [the cores that this job may use]", arguments_.resources.threads,
         1, limits::threads);
  const auto add_verbosity = [&](Text names, Verbosity verbosity, Text help) {
    const auto take = [this, verbosity] {
      if (arguments_.verbosity != Verbosity::normal) throw ArgumentError("give -q or -v, not both");
      arguments_.verbosity = verbosity;
    };
    command_->add_flag_callback(names, take, help);
  };
  add_verbosity("-q,--quiet", Verbosity::quiet, "Report only errors");
  add_verbosity("-v,--verbose", Verbosity::verbose, "Report the time of each stage");
}

void Parser::collect_queries(const CLI::App& command) {
  std::vector<QueryInput>& queries = arguments_.queries;
  std::size_t file = 0, pattern = 0;
  for (const CLI::Option* given : command.parse_order()) {
    if (given->get_name() == "QUERIES" && file < files_.size()) {
      queries.push_back({.path = files_[file++]});
    } else if (given->check_lname("pattern") && pattern < patterns_.size()) {
      check_pattern(patterns_[pattern]);
      if (queries.empty() || queries.back().patterns.empty()) queries.emplace_back();
      queries.back().patterns.push_back(patterns_[pattern++]);
    }
  }
  if (queries.empty() && command.get_option_no_throw("QUERIES") != nullptr) {
    throw ArgumentError("no queries: name a file, or - for standard input, or give -p SEQ");
  }
}

std::optional<Arguments> Parser::parse(int argc, char** argv) {
  try {
    app_.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app_.exit(request, text);
    detail::OutputFile("-").write(text.str());
    return {};
  } catch (const CLI::ParseError& error) {
    const auto chosen = app_.get_subcommands();
    if (chosen.empty() && argc > 1 && argv[1][0] != '-') {
      throw ArgumentError(detail::in_quotes(argv[1]) + " is no subcommand; see `haystack --help`");
    }
    const std::string name = chosen.empty() ? "" : chosen.front()->get_name() + " ";
    throw ArgumentError(error.what() + ("; see `haystack " + name + "--help`"));
  }
  if (app_.get_subcommands().empty()) throw ArgumentError("no subcommand; see `haystack --help`");
  collect_queries(*app_.get_subcommands().front());

  if (arguments_.output.empty()) throw ArgumentError("--output: the file's name is empty");
  if (arguments_.paf && arguments_.max_hits == 0) {
    throw ArgumentError("--format paf has one line per hit, so --max-hits must be at least 1");
  }
  if (arguments_.resources.backend == Backend::cpu && !arguments_.resources.devices.empty()) {
    throw ArgumentError("--devices makes no sense with --backend cpu");
  }
  return std::move(arguments_);
}

}  // namespace

std::optional<Arguments> parse_arguments(int argc, char** argv) {
  return Parser().parse(argc, argv);
}

}  // namespace haystack::cli

// Batches: their queries, their searches and their results.
#include <limits>
#include <mutex>

#include "convert.hpp"

namespace haystack::python {
namespace {

#define HAYSTACK_QUERY_SOURCE \
  "str | bytes | os.PathLike[str] | collections.abc.Iterable[str | bytes]"
HAYSTACK_ANNOTATED(QuerySource, HAYSTACK_QUERY_SOURCE);
HAYSTACK_ANNOTATED(Batch, "Queries | " HAYSTACK_QUERY_SOURCE);

constexpr std::uint64_t everything = std::numeric_limits<std::uint64_t>::max();

Queries queries_of(nb::handle source) {
  if (is_path_object(source)) {
    const std::filesystem::path path = path_of(source);
    return without_gil([&] { return QueryReader(path).read(everything); });
  }
  Queries queries;
  if (nb::isinstance<nb::str>(source) || nb::isinstance<nb::bytes>(source)) {
    queries.add("", letters_of(source));
  } else if (is_mapping(source)) {
    for (const nb::handle item : source.attr("items")()) {
      const nb::object sequence = item[1];
      queries.add(name_from_python(item[0]), letters_of(sequence));
    }
  } else {
    for (const nb::handle sequence : source) queries.add("", letters_of(sequence));
  }
  return queries;
}

/// Runs `search(view)` without the GIL. A `Queries` is immutable in Python, so it needs no copy.
template <class Search>
auto search_batch(const Batch& batch, const Search& search) {
  const bool ready = nb::isinstance<Queries>(batch);
  const Queries made = ready ? Queries() : queries_of(batch);
  const QueryView view = ready ? nb::cast<const Queries&>(batch).view() : made.view();
  try {
    return without_gil([&] { return search(view); });
  } catch (const InputError& error) {
    if (!nb::isinstance<nb::str>(batch)) throw;
    throw InputError(std::string(error.what()) +
                     " (a str is a sequence; a file is a pathlib.Path)");
  }
}

/// Python's index into `size` items, which may count from the end.
std::uint64_t position_of(std::int64_t i, std::uint64_t size, const char* items) {
  const std::uint64_t position = static_cast<std::uint64_t>(i) + (i < 0 ? size : 0);
  if (position < size) return position;
  throw nb::index_error(
      (std::to_string(i) + " is out of range for " + std::to_string(size) + ' ' + items).c_str());
}

class SharedReader {
 public:
  SharedReader(const std::filesystem::path& path, std::uint64_t min_symbols)
      : reader_(path), min_symbols_(min_symbols) {}

  Queries next() {
    const std::scoped_lock lock(mutex_);
    Queries queries = reader_.read(min_symbols_);
    if (queries.size() == 0) throw nb::stop_iteration();
    return queries;
  }

 private:
  std::mutex mutex_;
  QueryReader reader_;
  std::uint64_t min_symbols_;
};

void bind_queries(nb::module_& module) {
  nb::class_<Queries>(module, "Queries", "An immutable, flat batch of named queries.")
      .def(
          "__init__",
          [](Queries* self, const QuerySource& source) { new (self) Queries(queries_of(source)); },
          "queries"_a,
          "One sequence, several, a mapping from names to them, or a file as a `pathlib.Path`.")
      .def("__len__", &Queries::size)
      .def(
          "name",
          [](const Queries& queries, std::int64_t i) {
            return name_to_python(queries.name(position_of(i, queries.size(), "queries")));
          },
          "query"_a)
      .def(
          "sequence",
          [](const Queries& queries, std::int64_t i) {
            return queries.sequence(position_of(i, queries.size(), "queries"));
          },
          "query"_a);

  const nb::call_guard<nb::gil_scoped_release> released;
  nb::class_<SharedReader>(module, "QueryReader", "Iterates over a file of queries in batches.")
      .def(nb::init<const std::filesystem::path&, std::uint64_t>(), "path"_a,
           "min_symbols"_a = 1 << 26, released,
           "Each batch but the last has at least `min_symbols` bases.")
      .def(
          "__iter__", [](SharedReader& reader) -> SharedReader& { return reader; },
          nb::rv_policy::none)
      .def("__next__", &SharedReader::next, released);
}

template <class T>
auto array_in(const Results& results, std::span<const T> values) {
  return array_of(values, nb::find(results));
}

void bind_results(nb::module_& module) {
  nb::class_<Results> type(module, "Results", "A batch's matches and hits, as flat NumPy arrays.");
  const auto def_array = [&]<auto member>(const char* name, const char* doc) {
    type.def_prop_ro(
        name, [](const Results& results) { return array_in(results, results.*member); }, doc);
  };
  def_array.operator()<&Results::match_offsets>(
      "match_offsets", "Where each query's matches begin in `matches`, and the end.");
  def_array.operator()<&Results::matches>(
      "matches",
      "Records of `start` and `end` in the query, and the `count` of hits before a cap.");
  def_array.operator()<&Results::hit_offsets>(
      "hit_offsets",
      "Where each match's hits begin in `hits`, and the end; empty if max_hits is 0.");
  def_array.operator()<&Results::hits>(
      "hits", "Records of `start`, `sequence`, `strand` (0 forward, 1 reverse) and `mismatches`.");

  type.def("__len__", &Results::query_count, "The number of queries.");
  type.def(
      "matches_of",
      [](const Results& results, std::int64_t query) {
        const std::uint64_t i = position_of(query, results.query_count(), "queries");
        return array_in(results, results.matches_of(i));
      },
      "query"_a, "The part of `matches` for one query.");
  type.def(
      "hits_of",
      [](const Results& results, std::int64_t match) {
        const std::uint64_t i = position_of(match, results.matches.size(), "matches");
        return array_in(results, results.hits_of(results.matches[i]));
      },
      "match"_a, "The part of `hits` for `matches[match]`.");
}

void bind_searches(nb::class_<Searcher>& type) {
  type.def(
      "count",
      [](const Searcher& searcher, const Batch& batch, const Rule& rule, unsigned mismatches) {
        const CountOptions options{rule_of(rule), mismatches};
        return array_of(
            search_batch(batch, [&](QueryView view) { return searcher.count(view, options); }));
      },
      "queries"_a, nb::kw_only(), "rule"_a = "exact", "mismatches"_a = 0,
      "The number of places where each whole query matches.");
  type.def(
      "locate",
      [](const Searcher& searcher, const Batch& batch, const Rule& rule, unsigned mismatches,
         MaxHits max_hits) {
        const LocateOptions options{rule_of(rule), mismatches, max_hits.value_or(all_hits)};
        return search_batch(batch, [&](QueryView view) { return searcher.locate(view, options); });
      },
      "queries"_a, nb::kw_only(), "rule"_a = "exact", "mismatches"_a = 0, "max_hits"_a = nb::none(),
      "Those places, under one match for each query.");
  type.def(
      "smem",
      [](const Searcher& searcher, const Batch& batch, const Rule& rule, std::uint64_t min_length,
         std::uint64_t min_occurrences, MaxHits max_hits) {
        const SmemOptions options{rule_of(rule), min_length, min_occurrences,
                                  max_hits.value_or(all_hits)};
        return search_batch(batch, [&](QueryView view) { return searcher.smem(view, options); });
      },
      "queries"_a, nb::kw_only(), "rule"_a = "exact", "min_length"_a = SmemOptions().min_length,
      "min_occurrences"_a = 1, "max_hits"_a.none() = SmemOptions().max_hits,
      "The query intervals that match and lie inside no longer one that does.");
  type.def(
      "mem",
      [](const Searcher& searcher, const Batch& batch, const Rule& rule, std::uint64_t min_length,
         MaxHits max_hits) {
        const MemOptions options{rule_of(rule), min_length, max_hits.value_or(all_hits)};
        return search_batch(batch, [&](QueryView view) { return searcher.mem(view, options); });
      },
      "queries"_a, nb::kw_only(), "rule"_a = "exact", "min_length"_a = MemOptions().min_length,
      "max_hits"_a = nb::none(),
      "The query intervals with hits that extend neither left nor right, and only those hits.");
}

}  // namespace

void bind_searcher(nb::module_& module) {
  bind_queries(module);
  bind_results(module);

  nb::class_<Searcher> type(module, "Searcher", "Answers batches. Threads may share one.");
  type.def(
      "__init__",
      [](Searcher* self, const Index& index, std::string_view backend, unsigned threads,
         std::vector<int> devices, std::uint64_t max_memory, std::uint64_t max_gpu_memory) {
        const Resources resources =
            resources_of(backend, threads, std::move(devices), max_memory, max_gpu_memory);
        without_gil([&] { new (self) Searcher(index, resources); });
      },
      "index"_a, nb::kw_only(), HAYSTACK_RESOURCE_KEYWORDS);
  type.def(
      "prepare",
      [](const Searcher& searcher, std::optional<std::uint64_t> query_symbols) {
        without_gil([&] { searcher.prepare(query_symbols.value_or(everything)); });
      },
      "query_symbols"_a = nb::none(),
      "Derives tables and moves to the GPU now, if this many bases of queries would repay it.");
  type.def_prop_ro(
      "backend",
      [](const Searcher& searcher) {
        return without_gil([&] { return searcher.backend() == Backend::cuda ? "cuda" : "cpu"; });
      },
      "Where the next search runs, unless it is large enough to repay a move to the GPU.");
  bind_searches(type);
}

}  // namespace haystack::python

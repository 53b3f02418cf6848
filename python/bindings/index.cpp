#include "convert.hpp"

namespace haystack::python {
namespace {

HAYSTACK_ANNOTATED(ReferenceSource,
                   "str | os.PathLike[str] | collections.abc.Iterable[str | os.PathLike[str]] | "
                   "collections.abc.Mapping[str, str | bytes]");

/// A sequence's number or name.
using SequenceKey = std::variant<std::uint32_t, nb::str>;

void add_file(Reference& reference, nb::handle file) {
  const std::filesystem::path path = path_of(file);
  without_gil([&] { reference.add_file(path); });
}

Reference reference_of(nb::handle source, unsigned threads) {
  Reference reference(threads);
  if (is_mapping(source)) {
    for (const nb::handle item : source.attr("items")()) {
      const std::string name = name_from_python(item[0]);
      const nb::object sequence = item[1];
      const std::string_view letters = letters_of(sequence);
      without_gil([&] { reference.add(name, letters); });
    }
  } else if (nb::isinstance<nb::str>(source) || is_path_object(source)) {
    add_file(reference, source);
  } else {
    for (const nb::handle file : source) add_file(reference, file);
  }
  return reference;
}

std::uint32_t number_of(const Index& index, const SequenceKey& key) {
  if (const auto* number = std::get_if<std::uint32_t>(&key)) return *number;
  const std::string name = name_from_python(std::get<nb::str>(key));
  if (const auto number = index.find_sequence(name)) return *number;
  throw ArgumentError("the index has no sequence named '" + name + "'");
}

void bind_storage(nb::class_<Index>& type) {
  type.def_static(
      "build",
      [](const ReferenceSource& source, bool forward_only, std::uint32_t sa_rate,
         std::string_view backend, unsigned threads, std::vector<int> devices,
         std::uint64_t max_memory, std::uint64_t max_gpu_memory) {
        const Resources resources = interruptible(
            resources_of(backend, threads, std::move(devices), max_memory, max_gpu_memory));
        Reference reference = reference_of(source, threads);
        return without_gil(
            [&] { return Index::build(std::move(reference), {forward_only, sa_rate}, resources); });
      },
      "reference"_a, nb::kw_only(), "forward_only"_a = false, "sa_rate"_a = BuildOptions().sa_rate,
      HAYSTACK_RESOURCE_KEYWORDS,
      "Indexes a FASTA or FASTQ file, several, or a mapping from names to sequences.");
  type.def_static(
      "open",
      [](const std::filesystem::path& path, bool checksum, unsigned threads) {
        return without_gil([&] { return Index::open(path, {checksum, threads}); });
      },
      "path"_a, nb::kw_only(), "checksum"_a = true, "threads"_a = 0,
      "Maps an index file. Turn `checksum` off only for a trusted one.");
  type.def_static(
      "from_bytes",
      [](const nb::bytes& data, bool checksum, unsigned threads) {
        const std::span bytes(static_cast<const std::byte*>(data.data()), data.size());
        return without_gil([&] { return Index::from_bytes(bytes, {checksum, threads}); });
      },
      "data"_a, nb::kw_only(), "checksum"_a = true, "threads"_a = 0,
      "Copies the bytes of an index file.");
  type.def("save", &Index::save, "path"_a, nb::call_guard<nb::gil_scoped_release>(),
           "Replaces a file only once the new one is whole and on disk.");
  type.def(
      "to_bytes",
      [](const Index& index) {
        const std::vector<std::byte> bytes = without_gil([&] { return index.to_bytes(); });
        return nb::bytes(bytes.data(), bytes.size());
      },
      "The bytes that `save` writes.");
  type.def(
      "verify",
      [](const Index& index, std::string_view backend, unsigned threads, std::vector<int> devices,
         std::uint64_t max_memory, std::uint64_t max_gpu_memory) {
        const Resources resources = interruptible(
            resources_of(backend, threads, std::move(devices), max_memory, max_gpu_memory));
        without_gil([&] { index.verify(resources); });
      },
      nb::kw_only(), HAYSTACK_RESOURCE_KEYWORDS,
      "Checks every row against the index's own text, and raises IndexFormatError at a fault.");
}

void bind_contents(nb::class_<Index>& type) {
  type.def_prop_ro("forward_only", &Index::forward_only)
      .def_prop_ro("sa_rate", &Index::sa_rate)
      .def_prop_ro("size_in_bytes", &Index::size_in_bytes)
      .def_prop_ro("base_count", &Index::base_count)
      .def_prop_ro("sequence_count", &Index::sequence_count);
  type.def(
      "sequence_name",
      [](const Index& index, std::uint32_t sequence) {
        return name_to_python(index.sequence_name(sequence));
      },
      "sequence"_a, "The name of a sequence; they are numbered from 0 in input order.");
  type.def(
      "find_sequence",
      [](const Index& index, const nb::str& name) {
        return index.find_sequence(name_from_python(name));
      },
      "name"_a, "The number of the sequence with this name, or None.");
  type.def(
      "sequence_length",
      [](const Index& index, const SequenceKey& sequence) {
        return index.sequence_length(number_of(index, sequence));
      },
      "sequence"_a, "The length of a sequence, given by its number or name.");
  type.def(
      "extract",
      [](const Index& index, const SequenceKey& sequence, std::uint64_t start,
         std::optional<std::uint64_t> end) {
        const std::uint32_t number = number_of(index, sequence);
        const std::uint64_t stop = end.value_or(index.sequence_length(number));
        return without_gil([&] { return index.extract(number, start, stop); });
      },
      "sequence"_a, "start"_a = 0, "end"_a = nb::none(),
      "The forward strand from `start` up to `end`, counted from 0.");
}

void bind_single_queries(nb::class_<Index>& type) {
  type.def(
      "count",
      [](const Index& index, const Letters& query, const Rule& rule, unsigned mismatches) {
        const std::string_view letters = letters_of(query);
        return without_gil([&] { return index.count(letters, {rule_of(rule), mismatches}); });
      },
      "query"_a, nb::kw_only(), "rule"_a = "exact", "mismatches"_a = 0,
      "The number of places where one whole query matches. `Searcher` is for batches.");
  type.def(
      "locate",
      [](const Index& index, const Letters& query, const Rule& rule, unsigned mismatches,
         MaxHits max_hits) {
        const std::string_view letters = letters_of(query);
        const LocateOptions options{rule_of(rule), mismatches, max_hits.value_or(all_hits)};
        return array_of(without_gil([&] { return index.locate(letters, options); }));
      },
      "query"_a, nb::kw_only(), "rule"_a = "exact", "mismatches"_a = 0, "max_hits"_a = nb::none(),
      "Those places, as records like `Results.hits`.");
}

}  // namespace

void bind_index(nb::module_& module) {
  nb::class_<Index> type(module, "Index", "An immutable FM-index, which threads may share.");
  bind_storage(type);
  bind_contents(type);
  bind_single_queries(type);
}

}  // namespace haystack::python

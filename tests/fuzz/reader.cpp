// Any bytes give the same records, or the same error, however the reader cuts them up.
#include <omp.h>
#include <sys/mman.h>

#include <haystack/haystack.hpp>
#include <string>

#include "api/access.hpp"
#include "io/sequence_file.hpp"
#include "require.hpp"

namespace {

using namespace haystack;
using detail::ReadOptions;

struct Reading {
  std::string records, error;
  std::uint64_t symbols = 0;
};

Reading read(const std::string& path, const ReadOptions& options, std::uint64_t shards = 1) {
  Reading reading;
  try {
    for (std::uint64_t shard = 0; shard < shards; ++shard) {
      detail::SequenceFile file(path, options);
      const std::uint64_t size = file.reader().file_size().value_or(0);
      if (shards > 1) file.select(size * shard / shards, size * (shard + 1) / shards);
      detail::Records records;
      for (bool more = true; more; records.assign_tail(records, records.size())) {
        more = file.read_and_parse(records);
        for (std::uint64_t i = 0; i < records.size(); ++i) {
          for (const char letter : records.sequence(i)) {
            require(encode(letter) != symbol::separator, "every letter is a symbol");
          }
          reading.records.append(records.name(i)).append(" ").append(records.sequence(i)) += '\n';
          reading.symbols += records.sequence(i).size() + 1;
        }
      }
    }
  } catch (const Error& error) {
    return {"", error.what()};
  }
  return reading;
}

void check_as_reference(const std::string& path, const Reading& expected) {
  try {
    Reference reference(1);
    reference.add_file(path);
    require(expected.error.empty(), "what is refused as queries is refused as a reference");
    require(detail::Access::take_arrays(reference).shape.strand_length == expected.symbols,
            "a reference holds every letter");
  } catch (const Error& error) {
    require(std::string_view(error.what()).starts_with(path), "an error names the file");
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  omp_set_max_active_levels(0);  // The pieces of several threads, at the cost of one.
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const detail::File file(memfd_create("input", 0), "input");
  file.write(bytes);
  const std::string path = "/proc/self/fd/" + std::to_string(file.descriptor());
  const bool gzip = bytes.starts_with("\x1f\x8b");

  const Reading whole = read(path, {});
  require(whole.error.find('\n') == std::string::npos, "an error is one line");
  for (const ReadOptions& options :
       {ReadOptions{.block_bytes = 8 + size % 13},
        ReadOptions{.threads = 5, .block_bytes = 40 + size / 2, .min_piece_bytes = 1}}) {
    const Reading cut = read(path, options);
    require(cut.records == whole.records, "blocks and pieces change no record");
    // Damaged gzip yields nonsense first, so which fault comes first depends on the blocks.
    require(gzip ? cut.error.empty() == whole.error.empty() : cut.error == whole.error,
            "blocks and pieces change no error");
  }
  if (!gzip) {
    const Reading joined = read(path, {}, 2 + size % 4);
    // Wrapped qualities that imitate a record can make a shard refuse, but never misread.
    require(joined.error.empty() ? whole.error.empty() && joined.records == whole.records
                                 : !whole.error.empty() || bytes.find('@') != std::string::npos,
            "shards join to the whole");
  }
  check_as_reference(path, whole);
  return 0;
}

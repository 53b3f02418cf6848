#include "index/file.hpp"

#include <sys/mman.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <haystack/limits.hpp>
#include <haystack/system.hpp>
#include <string_view>

#include "io/growing_array.hpp"
#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

constexpr std::string_view magic = "\x89HAY\r\n\x1a\n";
constexpr std::uint64_t alignment = 64;

struct Header {
  std::array<char, magic.size()> magic_bytes;
  std::uint32_t version;
  std::uint32_t body_checksum;
  IndexShape shape;
  std::array<char, 44> zeros;
  std::uint32_t header_checksum;
};
static_assert(sizeof(Header) == 128 && std::has_unique_object_representations_v<Header>);
static_assert(std::endian::native == std::endian::little);

using Parts = std::vector<std::string_view>;

std::uint64_t padded(std::uint64_t bytes) { return divide_up(bytes, alignment) * alignment; }

std::string_view bytes_of(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

/// The CRC-32 of the parts end to end.
std::uint32_t checksum(const Parts& parts, unsigned threads) {
  constexpr std::size_t slice_bytes = std::size_t{8} << 20;
  Parts slices;
  std::uint64_t total = 0;
  for (const std::string_view part : parts) {
    total += part.size();
    for (std::size_t at = 0; at < part.size(); at += slice_bytes) {
      slices.push_back(part.substr(at, slice_bytes));
    }
  }
  std::vector<uLong> sums(slices.size());
  parallel_for(slices.size(), total > slice_bytes ? threads : 1, [&](std::uint64_t i) {
    sums[i] = crc32_z(0, reinterpret_cast<const Bytef*>(slices[i].data()), slices[i].size());
  });
  uLong sum = 0;
  for (std::size_t i = 0; i < slices.size(); ++i) {
    sum = crc32_combine(sum, sums[i], static_cast<z_off_t>(slices[i].size()));
  }
  return static_cast<std::uint32_t>(sum);
}

std::uint32_t checksum(const Header& header) {
  return checksum({bytes_of(header).substr(0, offsetof(Header, header_checksum))}, 1);
}

/// Passes the file to `write`, part by part.
template <class Write>
void write_index(const IndexArrays& index, unsigned threads, Write write) {
  static constexpr std::array<char, alignment> zeros{};
  Parts body;
  const auto sizes = section_bytes(index.shape);
  for (std::size_t i = 0; i < section_count; ++i) {
    body.emplace_back(reinterpret_cast<const char*>(index.sections.at(i).data), sizes.at(i));
    body.emplace_back(zeros.data(), padded(sizes.at(i)) - sizes.at(i));
  }
  Header header{{}, format_version, checksum(body, threads), index.shape, {}, 0};
  std::ranges::copy(magic, header.magic_bytes.begin());
  header.header_checksum = checksum(header);
  write(bytes_of(header));
  for (const std::string_view part : body) write(part);
}

/// Within these bounds no size overflows.
bool is_possible(const IndexShape& shape) {
  if (shape.strand_length > limits::reference_bases || shape.sequence_count == 0 ||
      shape.sequence_count > limits::reference_sequences ||
      shape.sequence_count >= shape.strand_length ||
      shape.name_bytes > shape.sequence_count * limits::name_length || shape.sa_rate == 0 ||
      shape.sa_rate > limits::sa_rate || shape.transform_count == 0 || shape.transform_count > 2) {
    return false;
  }
  return std::ranges::all_of(shape.transforms, [&](const IndexShape::Transform& transform) {
    return transform.rare_blocks <= shape.blocks() && transform.whole_text_row < shape.rows();
  });
}

/// Whether the offsets rise from 0 to `end`, by steps of 1 up to `max_step`.
bool rises_to(const std::uint64_t* offsets, std::uint64_t steps, std::uint64_t end,
              std::uint64_t max_step) {
  for (std::uint64_t i = 0; i < steps; ++i) {
    if (offsets[i] >= offsets[i + 1] || offsets[i + 1] - offsets[i] > max_step) return false;
  }
  return offsets[0] == 0 && offsets[steps] == end;
}

[[noreturn]] void refuse(const std::string& name, const std::string& reason) {
  throw IndexFormatError(name + " " + reason);
}

Header read_header(std::string_view bytes, const std::string& name) {
  if (bytes.empty()) refuse(name, "is empty, so it is not a haystack index");
  if (!magic.starts_with(bytes.substr(0, magic.size()))) {
    refuse(name, "is not a haystack index; `haystack index` makes one");
  }
  if (bytes.size() < sizeof(Header)) refuse(name, "is cut short: it ends inside its header");
  Header header{};
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version > format_version) {
    refuse(name, "is from a newer version of haystack: its format is version " +
                     std::to_string(header.version) + ", and this build reads version " +
                     std::to_string(format_version));
  }
  if (header.header_checksum != checksum(header)) {
    refuse(name, "is damaged: its header does not match its checksum");
  }
  if (header.version == 0 || !is_possible(header.shape)) {
    refuse(name, "is damaged: its header holds impossible numbers");
  }
  return header;
}

IndexArrays load(const Buffer<const char>& file, const std::string& name,
                 const OpenOptions& options) {
  const std::string_view bytes(file.data, file.size);
  const Header header = read_header(bytes, name);
  const IndexShape& shape = header.shape;
  if (const std::uint64_t expected = file_bytes(shape); bytes.size() != expected) {
    refuse(name, std::string(bytes.size() < expected ? "is cut short" : "is damaged") +
                     ": it has " + std::to_string(bytes.size()) + " bytes instead of " +
                     std::to_string(expected));
  }
  if (options.checksum && checksum({bytes.substr(sizeof header)}, thread_count(options.threads)) !=
                              header.body_checksum) {
    refuse(name, "is damaged: its contents do not match their checksum");
  }

  IndexArrays index{shape, {}};
  const auto* at = reinterpret_cast<const std::byte*>(file.data) + sizeof header;
  const auto sizes = section_bytes(shape);
  for (std::size_t i = 0; i < section_count; ++i) {
    index.sections.at(i) = {file.owner, at, sizes.at(i)};
    at += padded(sizes.at(i));
  }
  if (!rises_to(index.get<std::uint64_t>(Section::sequence_starts), shape.sequence_count,
                shape.strand_length, unlimited) ||
      !rises_to(index.get<std::uint64_t>(Section::name_offsets), shape.sequence_count,
                shape.name_bytes, limits::name_length)) {
    refuse(name, "is damaged: its table of sequences is out of order");
  }
  return index;
}

/// For a pipe, which cannot be mapped. One byte more than the header announces shows any excess.
Buffer<const char> read_whole(const File& file) {
  GrowingArray<char> bytes;
  for (std::uint64_t wanted = sizeof(Header); bytes.size() < wanted;) {
    const std::size_t before = bytes.size();
    const std::size_t step = std::min<std::uint64_t>(wanted - before, std::size_t{1} << 24);
    bytes.resize(before + step);
    bytes.resize(before + file.read(bytes.data() + before, step));
    if (bytes.size() < before + step) break;
    wanted = file_bytes(read_header({bytes.data(), bytes.size()}, file.name()).shape) + 1;
  }
  const Buffer<char> whole = bytes.release();
  return {whole.owner, whole.data, whole.size};
}

}  // namespace

std::uint64_t file_bytes(const IndexShape& shape) {
  std::uint64_t total = sizeof(Header);
  for (const std::uint64_t size : section_bytes(shape)) total += padded(size);
  return total;
}

IndexArrays map_index(const std::filesystem::path& path, const OpenOptions& options) {
  const File file = File::open(path);
  const std::optional<std::uint64_t> size = file.size();
  if (!size) return load(read_whole(file), file.name(), options);
  const Buffer<const char> mapped = file.map(*size);
  madvise(mapped.owner.get(), mapped.size, MADV_HUGEPAGE);  // Not every file system can follow it.
  return load(mapped, file.name(), options);
}

IndexArrays copy_index(std::span<const std::byte> bytes, const OpenOptions& options) {
  const Buffer<char> copy = Memory::host()->allocate<char>(bytes.size());
  parallel_copy(copy.data, bytes.data(), bytes.size(), thread_count(options.threads));
  return load({copy.owner, copy.data, copy.size}, "the data", options);
}

void save_index(const IndexArrays& index, const std::filesystem::path& path) {
  OutputFile file(path);
  save_index(index, file, default_threads());
}

void save_index(const IndexArrays& index, OutputFile& file, unsigned threads) {
  write_index(index, threads, [&](std::string_view part) { file.write(part); });
  file.commit();
}

std::vector<std::byte> index_bytes(const IndexArrays& index) {
  std::vector<std::byte> bytes;
  bytes.reserve(file_bytes(index.shape));
  write_index(index, default_threads(), [&](std::string_view part) {
    const auto part_bytes = std::as_bytes(std::span(part));
    bytes.insert(bytes.end(), part_bytes.begin(), part_bytes.end());
  });
  return bytes;
}

}  // namespace haystack::detail

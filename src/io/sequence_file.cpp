#include "io/sequence_file.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "io/boundaries.hpp"
#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

/// Kinds of file that users pass by mistake, by their first bytes.
constexpr std::array<std::pair<std::string_view, std::string_view>, 9> foreign_files{{
    {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
    {"BZh9", "compressed with bzip2; only gzip is read"},
    {"\xFD\x37zXZ", "compressed with xz; only gzip is read"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; only gzip is read"},
    {"PK\x03\x04", "a zip archive; only gzip is read"},
    {"\x1F\x8B", "compressed with gzip twice"},
    {"BAM\x01", "BAM; convert it to FASTQ"},
    {"\x89HAY", "a haystack index, not sequences"},
}};

}  // namespace

SequenceFile::SequenceFile(const std::filesystem::path& path, const ReadOptions& options)
    : options_(options), reader_(path, options.threads, options.block_bytes) {}

void SequenceFile::select(std::uint64_t begin, std::uint64_t end) {
  // Only the pages at the start and around the two cuts are touched.
  const Buffer<const char> mapped = reader_.file().map(reader_.file_size().value_or(0));
  const std::string_view text(mapped.data, mapped.size);
  const Format format = format_of(without_mark(text));
  const auto cut = [&](std::uint64_t at) {
    return at == 0 ? 0 : std::min(find_record(text, format, at - 1, npos), text.size());
  };
  begin_ = cut(begin);
  reader_.select(begin_, cut(end));
  at_file_start_ = begin_ == 0;
  scanner_ = Scanner(format);
}

bool SequenceFile::read_and_parse(Records& records) {
  read(block_);
  parse(block_, records);
  return !block_.last;
}

void SequenceFile::parse(const Block& block, Records& records) {
  try {
    scan(block.text(), records);
    if (!block.fault.empty()) throw ScanError(scanner_.line(), block.fault);
    if (block.last) scanner_.finish(records);
    check_lengths(records);
  } catch (const ScanError& error) {
    // A damaged stream yields nonsense before zlib notices.
    if (!block.fault.empty()) throw InputError(place(error.line) + block.fault);
    if (error.past_limit) throw LimitError(place(error.line) + error.what());
    throw InputError(place(error.line) + error.what());
  }
}

void SequenceFile::scan(std::string_view text, Records& records) {
  if (std::exchange(at_file_start_, false)) {
    check_start(text);
    text = without_mark(text);
  }
  if (scanner_.format() == Format::unknown) {
    const std::size_t first = std::min(text.find_first_not_of(white_space), text.size());
    scanner_.scan(text.substr(0, first), records);
    text.remove_prefix(first);
    if (format_of(text) == Format::lines && !options_.headerless) {
      throw ScanError(scanner_.line(),
                      "text before the first header, which starts with '>' or '@'");
    }
    scanner_.scan(text.substr(0, 1), records);
    text.remove_prefix(std::min<std::size_t>(1, text.size()));
  }
  if (options_.threads == 1 || text.size() < 2 * options_.min_piece_bytes) {
    scanner_.scan(text, records);
  } else {
    scan_in_pieces(text, records);
  }
}

// Each piece but the first starts on a guess. A piece whose guess proves wrong, or that has a
// fault, is scanned again in its turn, so results and errors are those of one pass over the text.
void SequenceFile::scan_in_pieces(std::string_view text, Records& records) {
  const Format format = scanner_.format();
  // Several for each thread, so that one that starts late holds up no other.
  const std::size_t most =
      std::min(std::size_t{4} * options_.threads, text.size() / options_.min_piece_bytes);
  pieces_.resize(std::max(pieces_.size(), most + 1));
  std::size_t count = 1;
  for (std::size_t i = 1; i < most; ++i) {
    const std::size_t from = text.size() * i / most, until = text.size() * (i + 1) / most - 1;
    // Any line will do, except in FASTQ.
    const std::size_t start =
        find_record(text, format == Format::fastq ? format : Format::lines, from, until);
    if (start == npos && format == Format::fastq) continue;
    pieces_[count].start = start == npos ? from : start;
    pieces_[count++].guess = Scanner(format, start == npos);
  }
  pieces_[count].start = text.size();
  const auto text_of = [&](std::size_t i) {
    return text.substr(pieces_[i].start, pieces_[i + 1].start - pieces_[i].start);
  };

  parallel_for(count, options_.threads, [&](std::uint64_t i) {
    if (i == 0) return scanner_.scan(text_of(0), records);
    Piece& piece = pieces_[i];
    piece.scanner = piece.guess;
    piece.records.clear();
    try {
      piece.scanner.scan(text_of(i), piece.records);
      piece.scanned = true;
    } catch (const ScanError&) {
      piece.scanned = false;
    }
  });

  std::vector<Records::Piece> found;
  for (std::size_t i = 1; i < count; ++i) {
    Piece& piece = pieces_[i];
    if (piece.scanned && scanner_.agrees_with(piece.guess)) {
      found.push_back({&piece.records, scanner_.line() - 1});
      scanner_.skip_with(piece.scanner);
    } else {
      piece.records.clear();
      scanner_.scan(text_of(i), piece.records);
      found.push_back({&piece.records, 0});
    }
  }
  records.append(found, options_.threads);
}

void SequenceFile::check_start(std::string_view text) const {
  for (const auto& [magic, kind] : foreign_files) {
    if (text.starts_with(magic)) throw ScanError(1, "the file is " + std::string(kind));
  }
}

void SequenceFile::check_lengths(Records& records) {
  const std::uint64_t most = std::min(options_.max_length, options_.max_memory / 2);
  if (dropped_letters_ + records.letters.size() <= most) return;
  for (std::uint64_t i = 0; i < records.lines.size(); ++i) {
    const std::uint64_t line = records.lines[i];
    const std::uint64_t length =
        records.sequence(i).size() + (line == dropped_line_ ? dropped_letters_ : 0);
    if (length <= most) continue;
    if (length > options_.max_length) {
      throw LimitError(place(line) + "the query is longer than the limit of " +
                       std::to_string(options_.max_length) + " bases");
    }
    if (i < records.size()) {
      throw OutOfMemoryError(place(line) + "a query of " + std::to_string(length) +
                                 " bases needs " + format_size(2 * length) +
                                 " of host memory, but the budget is " +
                                 format_size(options_.max_memory),
                             MemorySpace::host, 2 * length);
    }
    dropped_letters_ = length;
    dropped_line_ = line;
    records.letters.resize(records.letter_starts.back());
  }
}

std::string SequenceFile::place(std::uint64_t line) const {
  // A shard counts the lines before its part only when it has a fault to report.
  std::vector<char> bytes(std::min<std::uint64_t>(begin_, std::size_t{1} << 20));
  for (std::uint64_t at = 0; at < begin_; at += bytes.size()) {
    bytes.resize(std::min<std::uint64_t>(bytes.size(), begin_ - at));
    reader_.file().read(bytes.data(), bytes.size(), at);
    line += std::ranges::count(bytes, '\n');
  }
  return name() + ", line " + std::to_string(line) + ": ";
}

}  // namespace haystack::detail

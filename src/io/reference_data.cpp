#include "io/reference_data.hpp"

#include <algorithm>

#include "io/messages.hpp"
#include "parallel/bytewise.hpp"
#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

constexpr std::uint64_t margin = PackedText::margin_words;

/// Packs letters into the places from `at` on. The word of `at` keeps its earlier symbols, and the
/// last word ends in separators. False if a letter is no symbol.
bool pack(std::string_view letters, SymbolWord* words, std::uint64_t at, unsigned threads) {
  const unsigned first = at % 32;
  words += at / 32;
  std::uint32_t invalid = 0;
  if (first != 0) {
    const auto count = static_cast<unsigned>(std::min<std::uint64_t>(32, letters.size()));
    const PackedBytes head = pack_some_bytes(letters.data(), 0, count, Encoding::ascii);
    // Separators are all ones.
    const SymbolWord joining = SymbolWord::separators().shifted(head.word, 32 - first);
    for (unsigned p = 0; p < 4; ++p) words->plane[p] &= joining.plane[p];
    invalid |= head.invalid;
    if (count == letters.size()) {
      if (first + count > 32) words[1] = head.word.shifted(SymbolWord::separators(), 32 - first);
      return invalid == 0;
    }
    letters.remove_prefix(32 - first);
    ++words;
  }

  const std::uint64_t whole = letters.size() / 32;
  const int parts = static_cast<int>(whole < 4096 ? 1 : threads);
  const auto pack_word = [&](std::uint64_t i) {
    const PackedBytes packed = pack_32_bytes(letters.data() + 32 * i, Encoding::ascii);
    words[i] = packed.word;
    return packed.invalid;
  };
  if (parts == 1) {
    for (std::uint64_t i = 0; i < whole; ++i) invalid |= pack_word(i);
  } else {
    // Long runs of N are slower than bases, so large inputs are dealt out a huge page at a time.
    const std::uint64_t share = std::min<std::uint64_t>(divide_up(whole, parts), 1 << 17);
#pragma omp parallel for schedule(dynamic, share) num_threads(parts) reduction(| : invalid)
    for (std::uint64_t i = 0; i < whole; ++i) invalid |= pack_word(i);
  }

  if (const unsigned rest = letters.size() % 32; rest != 0) {
    const PackedBytes tail = pack_some_bytes(letters.data() + 32 * whole, 0, rest, Encoding::ascii);
    words[whole] = tail.word;
    invalid |= tail.invalid;
  }
  return invalid == 0;
}

}  // namespace

ReferenceData::ReferenceData(unsigned threads) : threads_(threads) {
  for (std::uint64_t i = 0; i < margin; ++i) text_.push_back(SymbolWord::separators());
  starts_.push_back(0);
  name_offsets_.push_back(0);
}

void ReferenceData::add(std::string_view name, std::string_view sequence) {
  if (name.size() > limits::name_length) {
    throw LimitError("the name " + in_quotes(name) + " is longer than the limit of " +
                     std::to_string(limits::name_length) + " bytes");
  }
  if (name.empty()) throw InputError("a sequence has an empty name");
  if (std::ranges::any_of(name, [](char byte) {
        return byte <= ' ' && white_space.find(byte) != std::string_view::npos;
      })) {
    throw InputError("the name " + in_quotes(name) + " holds white space");
  }
  use_source("");
  try {
    begin_sequence(name, 0);
    append(sequence);
    end_sequence();
  } catch (...) {
    abandon_sequence();
    throw;
  }
}

void ReferenceData::add_file(const std::filesystem::path& path) {
  const ReadOptions options{.threads = threads_,
                            .headerless = false,
                            .max_length = unlimited,
                            .block_bytes = std::clamp<std::uint64_t>(
                                settings.max_memory / 16, 1 << 16, std::min(threads_, 32U) << 21)};
  SequenceFile file(path, options);
  if (path != "-" && file.reader().seekable() &&
      file.reader().file_size() > settings.max_bases - length_) {
    refuse_if_too_long(path, options);
  }
  use_source(file.name());

  Records records;
  bool begun = false;
  try {
    for (bool more = true; more;) {
      more = file.read_and_parse(records);
      for (std::uint64_t i = 0; i < records.lines.size(); ++i) {
        const bool open = i == records.size();
        if (open && records.sequence(i).empty()) break;  // Its name may not be whole yet.
        if (!begun) begin_sequence(records.name(i), records.lines[i]);
        append(records.sequence(i));
        if (!open) end_sequence();
        begun = open;
      }
      if (begun) records.letters.resize(records.letter_starts.back());
      records.assign_tail(records, records.size());
      check_memory(file.name());
      if (settings.on_block) settings.on_block(file.reader());
    }
  } catch (...) {
    abandon_sequence();
    throw;
  }
}

IndexArrays ReferenceData::take_arrays() {
  if (length_ == count()) {
    const bool one_file = sources_.size() == 1 && !sources_[0].name.empty();
    throw InputError((one_file ? sources_[0].name + ": " : "") + "the reference has no bases");
  }
  while (text_.size() < PackedText::words_for(length_)) text_.push_back(SymbolWord::separators());

  IndexArrays arrays;
  arrays.shape.strand_length = length_;
  arrays.shape.sequence_count = count();
  arrays.shape.name_bytes = names_.size();
  arrays.set(Section::sequence_starts, starts_.release());
  arrays.set(Section::name_offsets, name_offsets_.release());
  arrays.set(Section::names, names_.release());
  arrays.set(Section::text, text_.release());
  *this = ReferenceData(threads_);
  return arrays;
}

void ReferenceData::begin_sequence(std::string_view name, std::uint64_t line) {
  lines_.push_back(line);
  if (count() == settings.max_sequences) {
    throw LimitError(place_of(count()) + ": the reference has more than the limit of " +
                     std::to_string(settings.max_sequences) + " sequences");
  }
  if (const auto earlier = find_name(name)) {
    throw InputError(place_of(count()) + ": duplicate name " + in_quotes(name) +
                     ", first used at " + place_of(*earlier));
  }
  names_.append(name.data(), name.size());
}

// Contigs and reads are mostly numbered in order, and names that only rise cannot repeat.
std::optional<std::uint32_t> ReferenceData::find_name(std::string_view name) {
  const NameList names{names_.data(), name_offsets_.data()};
  const std::string_view last = count() == 0 ? "" : names[count() - 1];
  names_rise_ = names_rise_ && std::pair(last.size(), last) < std::pair(name.size(), name);
  if (names_rise_) return std::nullopt;
  table_.extend(names, count());
  return table_.find(name);
}

void ReferenceData::append(std::string_view letters) {
  check_length(length_ + letters.size() + 1, sources_.back().name);
  text_.resize(margin + divide_up(length_ + letters.size(), 32));
  if (!pack(letters, text_.data() + margin, length_, threads_)) {
    const auto* bad = std::ranges::find(letters, symbol::separator, encode);
    const std::uint64_t name_start = name_offsets_.back();
    throw InputError("sequence " + in_quotes({&names_[name_start], names_.size() - name_start}) +
                     ", position " + std::to_string(bad - letters.begin()) + ": " +
                     not_a_symbol(*bad));
  }
  length_ += letters.size();
}

void ReferenceData::end_sequence() {
  if (length_ % 32 == 0) text_.push_back(SymbolWord::separators());
  name_offsets_.push_back(names_.size());
  starts_.push_back(++length_);
}

void ReferenceData::abandon_sequence() {
  length_ = starts_.back();
  text_.resize(margin + divide_up(length_, 32));
  for (unsigned i = length_ % 32; i % 32 != 0; ++i) text_.back().set(i, symbol::separator);
  name_offsets_.resize(count() + 1);
  names_.resize(name_offsets_.back());
  lines_.resize(count());
}

void ReferenceData::use_source(std::string_view name) {
  if (sources_.empty() || sources_.back().name != name)
    sources_.push_back({std::string(name), count()});
}

// Counting takes little memory, where packing would take gigabytes before it met the limit.
void ReferenceData::refuse_if_too_long(const std::filesystem::path& path,
                                       const ReadOptions& options) const {
  SequenceFile file(path, options);
  Records records;
  std::uint64_t length = length_;
  for (bool more = true; more; records.clear()) {
    more = file.read_and_parse(records);
    length += records.letters.size() + records.lines.size() - (more ? 0 : 1);
    check_length(length, file.name());
  }
}

void ReferenceData::check_length(std::uint64_t length, const std::string& source) const {
  if (length <= settings.max_bases) return;
  throw LimitError((source.empty() ? "" : source + ": ") +
                   "the reference has more than the limit of " +
                   std::to_string(settings.max_bases) + " bases");
}

void ReferenceData::check_memory(const std::string& source) const {
  constexpr std::uint64_t per_sequence = 56;
  const std::uint64_t held = length_ / 2 + names_.size() + count() * per_sequence;
  if (held <= settings.max_memory) return;
  throw OutOfMemoryError("reading " + source + " needs more than " + format_size(held) +
                             " of host memory, but the budget is " +
                             format_size(settings.max_memory),
                         MemorySpace::host, held);
}

std::string ReferenceData::place_of(std::uint64_t sequence) const {
  const auto after = std::ranges::upper_bound(sources_, sequence, {}, &Source::first_sequence);
  const std::string& source = std::prev(after)->name;
  return source.empty() ? "sequence " + std::to_string(sequence)
                        : source + ", line " + std::to_string(lines_[sequence]);
}

}  // namespace haystack::detail

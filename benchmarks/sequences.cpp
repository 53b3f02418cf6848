#include "sequences.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <utility>

#include "parallel/threads.hpp"

namespace haystack::bench {
namespace {

constexpr std::string_view bases = "ACGT";

/// A function of a byte, as a table.
template <class Function>
constexpr auto tabulate(Function function) {
  std::array<decltype(function(0)), 256> table{};
  for (unsigned byte = 0; byte < table.size(); ++byte) table[byte] = function(byte);
  return table;
}

constexpr auto complements =
    tabulate([](unsigned byte) { return decode(complement(encode(static_cast<char>(byte)))); });

constexpr auto four_bases = tabulate([](unsigned byte) {
  return std::array{bases[byte & 3], bases[byte >> 2 & 3], bases[byte >> 4 & 3], bases[byte >> 6]};
});

std::vector<std::uint64_t> even_offsets(std::uint64_t count, std::uint64_t length) {
  std::vector<std::uint64_t> offsets(count + 1);
  for (std::uint64_t i = 0; i <= count; ++i) offsets[i] = i * length;
  return offsets;
}

}  // namespace

Sequences::Sequences(std::vector<std::uint64_t> offsets)
    : offsets_(std::move(offsets)),
      letters_(detail::Memory::host()->allocate<char>(offsets_.back())) {}

Sequences::Sequences(std::uint64_t count, std::uint64_t length)
    : Sequences(even_offsets(count, length)) {}

Sequences Sequences::from_file(const std::string& path, unsigned threads) {
  const Queries records = QueryReader(path).read(std::numeric_limits<std::uint64_t>::max());
  const QueryView view = records.view();
  Sequences sequences({view.offsets, view.offsets + view.size + 1});
  if (sequences.bases() == 0) throw std::runtime_error(path + " has no bases");
  for (std::uint64_t i = 0; i < view.size; ++i) sequences.names_.emplace_back(records.name(i));
  const auto* source = static_cast<const char*>(view.symbols);
  for_blocks(sequences.bases(), 1 << 20, threads, [&](std::uint64_t begin, std::uint64_t end) {
    std::transform(source + begin, source + end, sequences.letters_.data + begin,
                   [](char letter) { return decode(encode(letter)); });
  });
  return sequences;
}

std::uint64_t Sequences::sequence_at(std::uint64_t position) const {
  return detail::segment_of(offsets_.data(), size(), position);
}

void Sequences::number() {
  for (std::uint64_t i = 1; i <= size(); ++i) names_.push_back("chr" + std::to_string(i));
}

Reference Sequences::reference(unsigned threads) const {
  Reference reference(threads);
  for (std::uint64_t i = 0; i < size(); ++i) reference.add(name(i), (*this)[i]);
  return reference;
}

void for_blocks(std::uint64_t count, std::uint64_t block, unsigned threads,
                const std::function<void(std::uint64_t, std::uint64_t)>& work) {
  detail::parallel_for(detail::divide_up(count, block), threads,
                       [&](std::uint64_t i) { work(i * block, std::min(count, (i + 1) * block)); });
}

void fill_random(std::span<char> letters, Random& random) {
  std::uint64_t done = 0;
  for (; done + 32 <= letters.size(); done += 32) {
    const std::uint64_t bits = random.next();
    for (std::uint64_t i = 0; i < 8; ++i) {
      std::memcpy(&letters[done + 4 * i], four_bases[bits >> 8 * i & 255].data(), 4);
    }
  }
  for (std::uint64_t bits = random.next(); done < letters.size(); bits >>= 2) {
    letters[done++] = bases[bits & 3];
  }
}

void copy_strand(std::span<char> letters, std::string_view source, Strand strand) {
  source = source.substr(0, letters.size());
  if (strand == Strand::forward) {
    std::ranges::copy(source, letters.begin());
  } else {
    std::transform(source.rbegin(), source.rend(), letters.begin(),
                   [](unsigned char letter) { return complements[letter]; });
  }
}

void substitute(std::span<char> letters, double chance, Random& random) {
  if (chance <= 0) return;
  // The gaps between substitutions are geometric.
  const double scale = 1 / std::log1p(-chance);
  const auto gap = [&] {
    return static_cast<std::uint64_t>(std::min(std::log(1 - random.between(0, 1)) * scale, 1e18));
  };
  for (std::uint64_t i = gap(); i < letters.size(); i += 1 + gap()) {
    const Symbol code = encode(letters[i]);
    if (detail::is_base(code)) letters[i] = bases[(code + random.below(3)) % 4];
  }
}

}  // namespace haystack::bench

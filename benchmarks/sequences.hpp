// Texts and batches in host memory, and the edits that the generators make to them.
#pragma once

#include <cstdint>
#include <functional>
#include <haystack/haystack.hpp>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "parallel/memory.hpp"
#include "random.hpp"

namespace haystack::bench {

/// Upper-case sequences end to end: a genome, or a batch of queries.
class Sequences {
 public:
  /// The letters are left unwritten.
  explicit Sequences(std::vector<std::uint64_t> offsets);
  /// Sequences of one length.
  Sequences(std::uint64_t count, std::uint64_t length);
  static Sequences from_file(const std::string& path, unsigned threads);

  std::uint64_t size() const { return offsets_.size() - 1; }
  std::uint64_t bases() const { return offsets_.back(); }
  std::uint64_t start(std::uint64_t i) const { return offsets_[i]; }
  /// The sequence that holds a position of `letters`.
  std::uint64_t sequence_at(std::uint64_t position) const;
  /// Only a file's sequences, and numbered ones, have names.
  const std::string& name(std::uint64_t i) const { return names_.at(i); }
  void number();

  std::span<char> letters() { return {letters_.data, bases()}; }
  std::span<char> letters(std::uint64_t i) { return {letters_.data + start(i), (*this)[i].size()}; }
  std::string_view text() const { return {letters_.data, bases()}; }
  std::string_view operator[](std::uint64_t i) const {
    return {letters_.data + start(i), start(i + 1) - start(i)};
  }

  /// The sequences from `first` on.
  QueryView view(std::uint64_t first = 0) const {
    return {letters_.data, offsets_.data() + first, size() - first};
  }
  Reference reference(unsigned threads) const;

 private:
  std::vector<std::uint64_t> offsets_;
  std::vector<std::string> names_;
  detail::Buffer<char> letters_;
};

/// Calls `work(begin, end)` on all threads for consecutive blocks of the numbers below `count`.
void for_blocks(std::uint64_t count, std::uint64_t block, unsigned threads,
                const std::function<void(std::uint64_t, std::uint64_t)>& work);

void fill_random(std::span<char> letters, Random& random);
/// Fills `letters` from the start of `source`, or with the reverse complement of that.
void copy_strand(std::span<char> letters, std::string_view source, Strand strand);
/// Changes each base to another with the given chance.
void substitute(std::span<char> letters, double chance, Random& random);

inline Strand random_strand(Random& random) { return static_cast<Strand>(random.below(2)); }

}  // namespace haystack::bench

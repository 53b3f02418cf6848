#include "io/records.hpp"

#include <algorithm>
#include <vector>

#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

/// A place in each kind of array.
struct Cursor {
  std::uint64_t names, letters, records;
};

Cursor end_of(const Records& records) {
  return {records.names.size(), records.letters.size(), records.lines.size()};
}

Cursor start_of(const Records& records, std::uint64_t i) {
  if (i >= records.lines.size()) return end_of(records);
  return {records.name_starts[i], records.letter_starts[i], i};
}

Cursor advanced(Cursor at, Cursor begin, Cursor end) {
  return {at.names + end.names - begin.names, at.letters + end.letters - begin.letters,
          at.records + end.records - begin.records};
}

void resize(Records& records, Cursor size) {
  records.names.resize(size.names);
  records.letters.resize(size.letters);
  records.name_starts.resize(size.records);
  records.letter_starts.resize(size.records);
  records.lines.resize(size.records);
}

void move_bytes(const char* from, std::uint64_t count, char* to) {
  if (count != 0 && from != to) std::memmove(to, from, count);
}

/// Copies a range of `from` to a place in `to`, which may be an earlier place in `from` itself.
void copy(const Records& from, Cursor begin, Cursor end, const Records& to, Cursor at,
          std::uint64_t lines_before = 0) {
  move_bytes(from.names.data() + begin.names, end.names - begin.names, to.names.data() + at.names);
  move_bytes(from.letters.data() + begin.letters, end.letters - begin.letters,
             to.letters.data() + at.letters);
  for (std::uint64_t i = begin.records, j = at.records; i < end.records; ++i, ++j) {
    to.name_starts[j] = from.name_starts[i] - begin.names + at.names;
    to.letter_starts[j] = from.letter_starts[i] - begin.letters + at.letters;
    to.lines[j] = from.lines[i] + lines_before;
  }
}

}  // namespace

void Records::clear() { resize(*this, {}); }

void Records::assign_tail(const Records& other, std::uint64_t first) {
  const Cursor begin = start_of(other, first), end = end_of(other);
  // Shrinking leaves the elements in place.
  resize(*this, advanced({}, begin, end));
  copy(other, begin, end, *this, {});
}

void Records::keep_every(std::uint64_t first, std::uint64_t step) {
  Cursor kept{};
  for (std::uint64_t i = first; i < size(); i += step) {
    const Cursor begin = start_of(*this, i), end = start_of(*this, i + 1);
    copy(*this, begin, end, *this, kept);
    kept = advanced(kept, begin, end);
  }
  resize(*this, kept);
  start(0);
}

void Records::append(std::span<const Piece> pieces, unsigned threads) {
  std::vector<Cursor> places{end_of(*this)};
  for (const Piece& piece : pieces) {
    places.push_back(advanced(places.back(), {}, end_of(*piece.records)));
  }
  resize(*this, places.back());
  parallel_for(pieces.size(), threads, [&](std::uint64_t i) {
    const Records& from = *pieces[i].records;
    copy(from, {}, end_of(from), *this, places[i], pieces[i].lines_before);
  });
}

}  // namespace haystack::detail

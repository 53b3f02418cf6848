// What a Reference holds: the names and the packed text, in the layout that an index has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <haystack/limits.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "index/arrays.hpp"
#include "index/name_table.hpp"
#include "io/growing_array.hpp"
#include "io/sequence_file.hpp"

namespace haystack::detail {

class ReferenceData {
 public:
  struct Settings {
    std::uint64_t max_bases = limits::reference_bases;
    std::uint64_t max_sequences = limits::reference_sequences;
    /// Reading a file stops once the reference holds more than this.
    std::uint64_t max_memory = unlimited;
    /// Called after each block of a file.
    std::function<void(const BlockReader&)> on_block{};
  };

  explicit ReferenceData(unsigned threads);

  void add(std::string_view name, std::string_view sequence);
  void add_file(const std::filesystem::path& path);
  /// Leaves this empty.
  IndexArrays take_arrays();

  Settings settings;

 private:
  struct Source {
    std::string name;  ///< Empty for `add`.
    std::uint64_t first_sequence;
  };

  // A sequence joins the reference only when it ends; until then it can be abandoned.
  void begin_sequence(std::string_view name, std::uint64_t line);
  void append(std::string_view letters);
  void end_sequence();
  void abandon_sequence();

  std::optional<std::uint32_t> find_name(std::string_view name);
  void use_source(std::string_view name);
  void refuse_if_too_long(const std::filesystem::path& path, const ReadOptions& options) const;
  void check_length(std::uint64_t length, const std::string& source) const;
  void check_memory(const std::string& source) const;
  std::uint64_t count() const { return starts_.size() - 1; }
  std::string place_of(std::uint64_t sequence) const;

  unsigned threads_;
  GrowingArray<SymbolWord> text_;  ///< Holds separators from `length_` to its end.
  std::uint64_t length_ = 0;
  GrowingArray<char> names_;
  GrowingArray<std::uint64_t> starts_, name_offsets_, lines_;
  NameTable table_;
  bool names_rise_ = true;
  std::vector<Source> sources_;
};

}  // namespace haystack::detail

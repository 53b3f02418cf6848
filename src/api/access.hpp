// The library's way into its own public classes, which the tests use too.
#pragma once

#include <haystack/index.hpp>
#include <haystack/reference.hpp>
#include <haystack/searcher.hpp>

#include "index/arrays.hpp"
#include "parallel/tuning.hpp"

namespace haystack::detail {

struct Access {
  /// Empties the reference into host arrays: sequence starts, names and text, and their part of the
  /// shape. Throws InputError if it has no bases.
  static IndexArrays take_arrays(Reference& reference);
  static ReferenceData& data_of(Reference& reference);

  static Index index_of(IndexArrays host_arrays);
  static const IndexArrays& arrays_of(const Index& index);

  static Index build(Reference reference, const BuildOptions& options, const Resources& resources,
                     const Tuning& tuning);
  static Searcher searcher(const Index& index, const Resources& resources, const Tuning& tuning);
};

}  // namespace haystack::detail

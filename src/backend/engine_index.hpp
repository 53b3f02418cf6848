#pragma once

#include "backend/engine_on.hpp"
#include "build/build.hpp"
#include "index/derive.hpp"
#include "index/verify.hpp"

namespace haystack::detail {

template <class Executor>
void IndexEngine<Executor>::build(IndexArrays& index, const StageReport::Callback& on_progress) {
  build_transforms(executor(), index, on_progress);
}

template <class Executor>
void IndexEngine<Executor>::list_suffixes(const IndexArrays& index,
                                          const StageReport::Callback& on_progress,
                                          const SuffixHandler& handle) {
  list_forward_suffixes(executor(), index, on_progress, handle);
}

template <class Executor>
void IndexEngine<Executor>::verify(const IndexArrays& index,
                                   const StageReport::Callback& on_progress) {
  verify_index(executor(), index, on_progress);
}

template <class Executor>
Buffer<std::uint64_t> IndexEngine<Executor>::derive_kmer_table(const Bwt& bwt, unsigned depth) {
  return make_kmer_table(executor(), bwt, depth);
}

template <class Executor>
Buffer<std::uint64_t> IndexEngine<Executor>::derive_suffix_array(const Bwt& bwt, unsigned width) {
  return make_suffix_array(executor(), bwt, width);
}

}  // namespace haystack::detail

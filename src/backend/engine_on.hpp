// The engine of any executor. It has two layers, defined in engine_index.hpp and
// engine_search.hpp, so that a back end can compile them apart.
#pragma once

#include "backend/engine.hpp"

namespace haystack::detail {

template <class Executor>
class IndexEngine : public Engine {
 public:
  using Engine::Engine;

  void build(IndexArrays& index, const StageReport::Callback& on_progress) final;
  void list_suffixes(const IndexArrays& index, const StageReport::Callback& on_progress,
                     const SuffixHandler& handle) final;
  void verify(const IndexArrays& index, const StageReport::Callback& on_progress) final;
  Buffer<std::uint64_t> derive_kmer_table(const Bwt& bwt, unsigned depth) final;
  Buffer<std::uint64_t> derive_suffix_array(const Bwt& bwt, unsigned width) final;

 protected:
  Executor& executor() { return static_cast<Executor&>(*this); }
};

/// What an executor derives from.
template <class Executor>
class SearchEngine : public IndexEngine<Executor> {
 public:
  using IndexEngine<Executor>::IndexEngine;

  void count(const IndexParts& index, const ChunkView& chunk, const Request& request,
             std::uint64_t* counts) final;
  void search(const IndexParts& index, const ChunkView& chunk, const Request& request,
              const PageSink& sink) final;
};

}  // namespace haystack::detail

// The back-end interface. src/cpu and src/cuda each implement it, by running the same templates on
// their own executor.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>

#include "index/arrays.hpp"
#include "parallel/executor.hpp"
#include "search/batch.hpp"
#include "search/page_sink.hpp"
#include "search/request.hpp"

namespace haystack::detail {

/// Takes the next suffixes in order: each one's position, and the symbol before it.
using SuffixHandler = std::function<void(std::uint64_t position, Symbol before)>;

/// One stream of work on one processor, for one thread at a time. All arrays are in its memory.
class Engine : public Workspace {
 public:
  using Workspace::Workspace;

  /// Adds the transforms to an index that has its text.
  virtual void build(IndexArrays& index, const StageReport::Callback& on_progress) = 0;
  virtual void list_suffixes(const IndexArrays& index, const StageReport::Callback& on_progress,
                             const SuffixHandler& handle) = 0;
  virtual void verify(const IndexArrays& index, const StageReport::Callback& on_progress) = 0;

  virtual Buffer<std::uint64_t> derive_kmer_table(const Bwt& bwt, unsigned depth) = 0;
  virtual Buffer<std::uint64_t> derive_suffix_array(const Bwt& bwt, unsigned width) = 0;

  virtual void count(const IndexParts& index, const ChunkView& chunk, const Request& request,
                     std::uint64_t* counts) = 0;
  virtual void search(const IndexParts& index, const ChunkView& chunk, const Request& request,
                      const PageSink& sink) = 0;
};

/// The host's threads, or one device.
struct Processor {
  std::shared_ptr<Memory> memory;
  Tuning tuning;
  bool is_host;
  /// Makes this processor the calling thread's until the result is dropped. Engines need that.
  std::function<std::shared_ptr<void>()> enter;
  /// `threads` compute on the host; for a device they help to copy.
  std::function<std::unique_ptr<Engine>(unsigned threads)> make_engine;
};

/// A `max_memory` of 0 means what is free.
Processor cpu_processor(std::uint64_t max_memory, const Tuning& tuning);
/// Throws DeviceError if the device cannot be used.
Processor cuda_processor(int device, std::uint64_t max_memory, const Tuning& tuning);

}  // namespace haystack::detail

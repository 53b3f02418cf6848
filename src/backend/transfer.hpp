// Indexes to and from a processor's memory, and construction there.
#pragma once

#include "backend/engine.hpp"

namespace haystack::detail {

/// A processor entered by the calling thread, with an engine for work of one's own.
struct Station {
  Station(const Processor& on, unsigned threads)
      : processor(on), entered(on.enter()), engine(on.make_engine(threads)) {}

  Processor processor;
  std::shared_ptr<void> entered;
  std::unique_ptr<Engine> engine;
};

/// On the host, these two share the arrays rather than copy them.
IndexArrays upload(const Station& station, const IndexArrays& host,
                   const StageReport::Callback& on_progress);
/// Copies the sections that `host` lacks.
IndexArrays download(const Station& station, const IndexArrays& resident, IndexArrays host,
                     const StageReport::Callback& on_progress);

/// Brings a reference's arrays to the processor, if `working_bytes` more will fit there.
IndexArrays place_reference(const Station& station, const IndexArrays& reference,
                            std::uint64_t working_bytes, const StageReport::Callback& on_progress);

/// Completes the shape of a reference's arrays. Throws ArgumentError or LimitError.
IndexShape shape_for(IndexShape reference, const BuildOptions& options);

/// `reference` has its whole shape. Leaves the index in the processor's memory.
IndexArrays build_index(const Station& station, const IndexArrays& reference,
                        const StageReport::Callback& on_progress);

}  // namespace haystack::detail

// Copies between pageable memory and a device. Host threads fill or drain one pinned buffer while
// the copy engine works on the other, which is several times faster than the driver's own staging.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "cuda/runtime.hpp"

namespace haystack::detail {

/// The host's side of a copy is complete on return.
class Staging {
 public:
  explicit Staging(unsigned threads);

  void to_device(void* device, const void* host, std::uint64_t bytes, cudaStream_t stream);
  void to_host(void* host, const void* device, std::uint64_t bytes, cudaStream_t stream);

 private:
  struct Half {
    std::unique_ptr<void, decltype(&cudaFreeHost)> pinned{nullptr, cudaFreeHost};
    std::unique_ptr<CUevent_st, decltype(&cudaEventDestroy)> copied{nullptr, cudaEventDestroy};
  };

  /// The one for the bytes from `offset` on, once the copy engine is done with it.
  const Half& idle_half(std::uint64_t offset);

  unsigned threads_;
  std::uint64_t half_bytes_;
  std::array<Half, 2> halves_;
};

}  // namespace haystack::detail

#include <cub/device/device_radix_sort.cuh>

#include "cuda/executor.cuh"

namespace haystack::detail {

void CudaExecutor::sort(SortArrays& arrays, std::uint64_t count, unsigned key_bits,
                        unsigned /*grouped_from*/) {
  using CUB_NS_QUALIFIER::DeviceRadixSort;
  using CUB_NS_QUALIFIER::DoubleBuffer;
  if (count < 2 || key_bits == 0) return;
  DoubleBuffer<std::uint64_t> keys(arrays.keys, arrays.spare_keys);
  DoubleBuffer<std::uint64_t> values(arrays.values, arrays.spare_values);
  const auto size = static_cast<std::uint32_t>(count);
  const auto bits = static_cast<int>(key_bits);
  std::size_t bytes = 0;
  const auto sort_with = [&](void* space) {
    check(arrays.values != nullptr
              ? DeviceRadixSort::SortPairs(space, bytes, keys, values, size, 0, bits, stream_)
              : DeviceRadixSort::SortKeys(space, bytes, keys, size, 0, bits, stream_),
          "sorting");
  };
  sort_with(nullptr);
  sort_with(scratch<std::byte>(bytes).data);
  arrays = {keys.Current(), keys.Alternate(), values.Current(), values.Alternate()};
}

}  // namespace haystack::detail

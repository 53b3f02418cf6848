// An array for data of unknown length.
#pragma once

#include <cstddef>
#include <cstring>
#include <memory>
#include <utility>

#include "parallel/memory.hpp"

namespace haystack::detail {

/// Uninitialised bytes, aligned to 64. Large blocks have huge pages and grow by remapping, so that
/// their contents are neither copied nor held twice.
class GrowingBytes {
 public:
  GrowingBytes() = default;
  GrowingBytes(GrowingBytes&& other) noexcept { *this = std::move(other); }
  GrowingBytes& operator=(GrowingBytes&& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~GrowingBytes();

  void* data() const { return data_; }
  std::size_t capacity() const { return capacity_; }

  /// To at least `bytes`. Throws OutOfMemoryError, and then nothing has changed.
  void grow(std::size_t bytes);

 private:
  void* data_ = nullptr;
  std::size_t capacity_ = 0;
};

template <class T>
class GrowingArray {
 public:
  GrowingArray() = default;
  GrowingArray(GrowingArray&& other) noexcept { *this = std::move(other); }
  GrowingArray& operator=(GrowingArray&& other) noexcept {
    bytes_ = std::move(other.bytes_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~GrowingArray() = default;

  T* data() const { return static_cast<T*>(bytes_.data()); }
  std::size_t size() const { return size_; }
  T& operator[](std::size_t i) const { return data()[i]; }
  T& back() const { return data()[size_ - 1]; }

  /// New elements are uninitialised.
  void resize(std::size_t size) {
    if (size * sizeof(T) > bytes_.capacity()) bytes_.grow(size * sizeof(T));
    size_ = size;
  }

  void push_back(T value) {
    resize(size_ + 1);
    back() = value;
  }

  void append(const T* values, std::size_t count) {
    if (count == 0) return;
    resize(size_ + count);
    std::memcpy(data() + size_ - count, values, count * sizeof(T));
  }

  /// Hands the elements over and leaves this array empty.
  Buffer<T> release() {
    const auto owner = std::make_shared<GrowingArray>(std::move(*this));
    return {owner, owner->data(), owner->size()};
  }

 private:
  GrowingBytes bytes_;
  std::size_t size_ = 0;
};

}  // namespace haystack::detail

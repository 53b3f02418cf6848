// What the examples with kernels share.
#pragma once

#include <cuda_runtime.h>

#include <haystack/system.hpp>
#include <iostream>
#include <stdexcept>

inline void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// Runs a program and returns its exit status. Test runners take 77 to mean skipped.
template <class Program>
int with_gpu(const Program& program) {
  try {
    if (const haystack::Devices devices = haystack::find_devices(); devices.usable.empty()) {
      std::cerr << devices.problem << '\n';
      return 77;
    }
    program();
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

// One binary for every x86-64 node, with vector and popcount code where the processor has it.
#pragma once

namespace haystack::detail {

#if defined(__x86_64__) && defined(__OPTIMIZE__)
template <class Work>
__attribute__((target("avx2,bmi,bmi2,pclmul,popcnt"),
               flatten)) void run_with_avx2(const Work& work) {
  work();
}

/// Compiles `work`, with all that it calls, a second time for newer processors, and picks one.
template <class Work>
void run_natively(const Work& work) {
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
      __builtin_cpu_supports("pclmul")) {
    run_with_avx2(work);
  } else {
    work();
  }
}
#else
template <class Work>
void run_natively(const Work& work) {
  work();
}
#endif

}  // namespace haystack::detail

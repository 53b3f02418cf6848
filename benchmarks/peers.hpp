// Other libraries, timed in the same run. The user builds each as a shared library.
#pragma once

#include <dlfcn.h>

#include <cstdint>
#include <filesystem>
#include <string>

#include "answers.hpp"
#include "report.hpp"

namespace haystack::bench {

#ifdef HAYSTACK_WITH_MINIBWA
inline constexpr bool with_minibwa = true;
#else
inline constexpr bool with_minibwa = false;
#endif

/// Stays loaded until the program ends.
class SharedLibrary {
 public:
  explicit SharedLibrary(const std::filesystem::path& path)
      : handle_(dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW)) {
    if (handle_ == nullptr) throw std::runtime_error(dlerror());
  }

  template <class Function>
  Function* find(const std::string& name) const {
    void* address = dlsym(handle_, name.c_str());
    check(address != nullptr, "the library has no " + name);
    return reinterpret_cast<Function*>(address);
  }

 private:
  void* handle_;
};

/// The BWT of both strands, from host memory to host memory.
Row time_libcubwt(const SharedLibrary& library, const Sequences& genome, unsigned threads);

/// minibwa's batched SMEM and locate routines. Only a build `with_minibwa` defines this.
class Minibwa {
 public:
  Minibwa(const std::string& library, const std::string& index_prefix, unsigned threads);

  /// The SMEMs of the checked queries, and the positions of up to `max_hits` rows of each. Throws
  /// unless most queries have the intervals that they have in `expected`: minibwa replaces N by
  /// random bases, so a few differ.
  Measurement measure(const Batch& batch, const SmemOptions& options, const Answers& expected,
                      unsigned repeats) const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace haystack::bench

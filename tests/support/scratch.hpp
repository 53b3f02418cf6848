// Files for a test, in a folder that goes when the test ends.
#pragma once

#include <doctest/doctest.h>
#include <zlib.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>
#include <string>
#include <string_view>

namespace test {

namespace fs = std::filesystem;

class Scratch {
 public:
  Scratch() {
    std::string pattern = fs::temp_directory_path() / "haystack-test-XXXXXX";
    REQUIRE(mkdtemp(pattern.data()) != nullptr);
    folder_ = pattern;
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder_, ignored);
  }

  const fs::path& folder() const { return folder_; }
  std::ptrdiff_t file_count() const { return std::distance(fs::directory_iterator(folder_), {}); }

  fs::path write(const std::string& name, std::string_view contents) const {
    fs::path path = folder_ / name;
    fs::create_directories(path.parent_path());
    fs::remove(path);
    std::ofstream(path, std::ios::binary) << contents;
    return path;
  }

 private:
  fs::path folder_;
};

/// Found from the test program, so that a build can be moved to another node.
inline fs::path build_folder() {
  return fs::canonical("/proc/self/exe").parent_path().parent_path();
}

/// Ends a test program that lacks what its suite needs, with the status that shows as skipped.
inline void skip_unless(bool present, std::string_view need) {
  constexpr int skipped = 77;
  if (present) return;
  std::cout << "skipped: this needs " << need << '\n';
  std::exit(skipped);
}

/// A sanitizer's address space fits neither a cap on memory nor an emulator.
#ifdef __has_feature
inline constexpr bool sanitized =
    __has_feature(address_sanitizer) || __has_feature(thread_sanitizer);
#elif defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

inline std::string contents_of(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

inline std::string gzipped(std::string_view text) {
  const Scratch scratch;
  const fs::path path = scratch.folder() / "gz";
  gzFile file = gzopen(path.c_str(), "wb");
  gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
  REQUIRE(gzclose(file) == Z_OK);
  return contents_of(path);
}

/// Checks that `work` throws an `Error` whose message holds `expected`.
template <class Error, class Work>
void check_refusal(Work work, const std::string& expected) {
  std::string message = "nothing was thrown";
  try {
    work();
  } catch (const Error& error) {
    message = error.what();
  }
  CHECK_MESSAGE(message.find(expected) != std::string::npos, message, "; expected: ", expected);
}

}  // namespace test

// Files for a test, in a folder that goes when the test ends.
#pragma once

#include <doctest/doctest.h>
#include <zlib.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>

namespace haystack::io_test {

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

inline std::string random_text(std::mt19937& random, std::size_t size, std::string_view letters) {
  std::string text(size, ' ');
  for (char& letter : text) letter = letters[random() % letters.size()];
  return text;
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

}  // namespace haystack::io_test

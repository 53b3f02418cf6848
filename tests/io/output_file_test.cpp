#include "io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "support/scratch.hpp"

namespace haystack {
namespace {

using namespace test;
using detail::OutputFile;

void save(const fs::path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

TEST_CASE("the old file stands until the new one is committed") {
  const Scratch scratch;
  const fs::path path = scratch.write("out", "old");
  fs::permissions(path, fs::perms{0660});
  OutputFile(path).write("abandoned");
  CHECK(contents_of(path) == "old");
  CHECK(scratch.file_count() == 1);

  save(path, "new");
  CHECK(contents_of(path) == "new");
  CHECK(fs::status(path).permissions() == fs::perms{0660});
  CHECK(scratch.file_count() == 1);
}

TEST_CASE("a new file has the umask's permissions, and may have the longest name") {
  const Scratch scratch;
  const fs::path path = scratch.folder() / std::string(255, 'n');
  const mode_t before = umask(027);
  save(path, "new");
  umask(before);
  CHECK(fs::status(path).permissions() == fs::perms{0640});
}

TEST_CASE("links are followed and kept, even to a file that is not there yet") {
  const Scratch scratch;
  const fs::path link = scratch.folder() / "link";
  fs::create_directory(scratch.folder() / "store");
  fs::create_symlink("store/inner", link);
  fs::create_symlink("real", scratch.folder() / "store/inner");
  for (const char* text : {"first", "second"}) {
    save(link, text);
    CHECK(fs::is_symlink(link));
    CHECK(contents_of(scratch.folder() / "store/real") == text);
  }
}

TEST_CASE("a file named by its descriptor is written in place") {
  const Scratch scratch;
  const fs::path path = scratch.write("log", "earlier ");
  const detail::File log(open(path.c_str(), O_WRONLY | O_APPEND), "log");
  save("/dev/fd/" + std::to_string(log.descriptor()), "and later");
  CHECK(contents_of(path) == "earlier and later");
}

TEST_CASE("a target that cannot be written is named with the cause") {
  const Scratch scratch;
  check_refusal<FileError>([&] { save(scratch.folder(), ""); }, "Is a directory");
  check_refusal<FileError>([&] { save(scratch.folder() / "no/out", ""); }, "no/out: No such file");
  check_refusal<FileError>([&] { save("/dev/full", "text"); }, "/dev/full: No space left");
  fs::create_symlink("loop", scratch.folder() / "loop");
  check_refusal<FileError>([&] { save(scratch.folder() / "loop", ""); }, "symbolic links");
}

}  // namespace
}  // namespace haystack

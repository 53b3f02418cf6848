#include "io/block_reader.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <haystack/core/portable.hpp>
#include <new>

#include "parallel/threads.hpp"

namespace haystack::detail {
namespace {

constexpr std::size_t input_bytes = std::size_t{1} << 17;

std::shared_ptr<z_stream> gzip_stream() {
  std::shared_ptr<z_stream> stream(new z_stream{}, [](z_stream* ended) {
    inflateEnd(ended);
    delete ended;
  });
  constexpr int gzip_only = 16;
  if (inflateInit2(stream.get(), MAX_WBITS + gzip_only) != Z_OK) throw std::bad_alloc();
  return stream;
}

}  // namespace

BlockReader::BlockReader(const std::filesystem::path& path, unsigned threads, std::size_t max_block)
    : file_(File::open(path)),
      size_(file_.size()),
      threads_(threads),
      max_block_(max_block),
      next_block_(std::min(max_block, input_bytes)),
      end_(size_.value_or(unlimited)) {
  input_.resize(std::min<std::uint64_t>(input_bytes, end_));
  refill();
  if (unread_.starts_with("\x1f\x8b")) stream_ = gzip_stream();
  if (seekable()) select(0, end_);
}

void BlockReader::select(std::uint64_t begin, std::uint64_t end) {
  begin_ = position_ = begin;
  end_ = end;
}

void BlockReader::read(Block& block) {
  const std::size_t wanted = seekable() ? std::min(next_block_, end_ - position_) : next_block_;
  next_block_ = std::min(2 * next_block_, max_block_);
  block.fault.clear();
  block.bytes.resize(wanted);
  char* bytes = block.bytes.data();
  block.bytes.resize(stream_      ? decompress(bytes, wanted, block.fault)
                     : seekable() ? read_range(bytes, wanted)
                                  : read_stream(bytes, wanted));
  block.last = seekable() ? position_ == end_ : block.bytes.size() < wanted || !block.fault.empty();
}

std::size_t BlockReader::read_range(char* bytes, std::size_t count) {
  constexpr std::size_t part = std::size_t{1} << 19;
  parallel_for(divide_up(count, part), threads_, [&](std::uint64_t i) {
    const std::size_t size = std::min(part, count - i * part);
    if (file_.read(bytes + i * part, size, position_ + i * part) != size) {
      throw FileError("cannot read " + file_.name() + ": it shrank while it was being read", EIO);
    }
  });
  position_ += count;
  return count;
}

std::size_t BlockReader::read_stream(char* bytes, std::size_t count) {
  const std::size_t buffered = unread_.copy(bytes, count);
  unread_.remove_prefix(buffered);
  const std::size_t fresh = ended_ ? 0 : file_.read(bytes + buffered, count - buffered);
  position_ += fresh;
  return buffered + fresh;
}

bool BlockReader::refill() {
  unread_ = {input_.data(), ended_ ? 0 : file_.read(input_.data(), input_.size())};
  // A terminal reports its end only once.
  ended_ = unread_.size() < input_.size();
  position_ += unread_.size();
  return !unread_.empty();
}

// Not gzread, which drops in silence whatever follows the last member that it recognises.
std::size_t BlockReader::decompress(char* bytes, std::size_t count, std::string& fault) {
  z_stream& stream = *stream_;
  stream.next_out = reinterpret_cast<Bytef*>(bytes);
  stream.avail_out = static_cast<uInt>(count);
  while (stream.avail_out != 0 && fault.empty()) {
    if (unread_.empty() && !refill()) {
      if (inside_member_) fault = "the gzip stream is truncated";
      break;
    }
    if (!inside_member_ && unread_.front() == 0) {  // Padding, which gzip allows too.
      unread_.remove_prefix(1);
      continue;
    }
    stream.next_in = reinterpret_cast<const Bytef*>(unread_.data());
    stream.avail_in = static_cast<uInt>(unread_.size());
    const int status = inflate(&stream, Z_NO_FLUSH);
    unread_.remove_prefix(unread_.size() - stream.avail_in);
    inside_member_ = status != Z_STREAM_END;
    if (status == Z_STREAM_END) {
      inflateReset(&stream);
    } else if (status == Z_MEM_ERROR) {
      throw std::bad_alloc();
    } else if (status != Z_OK) {
      fault = "the gzip stream is damaged: ";
      fault += stream.msg != nullptr ? stream.msg : zError(status);
    }
  }
  return count - stream.avail_out;
}

}  // namespace haystack::detail

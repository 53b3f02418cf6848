#include "cli/worker.hpp"

#include <utility>

namespace haystack::cli {

Worker::Worker(bool own_thread) {
  if (own_thread) thread_ = std::jthread([this] { serve(); });
}

Worker::~Worker() {
  const std::scoped_lock lock(mutex_);
  ending_ = true;
  changed_.notify_all();
}

void Worker::submit(std::function<void()> job) {
  if (!thread_.joinable()) {
    job();
    return;
  }
  wait();
  const std::scoped_lock lock(mutex_);
  job_ = std::move(job);
  changed_.notify_all();
}

void Worker::wait() {
  std::unique_lock lock(mutex_);
  changed_.wait(lock, [&] { return !job_; });
  if (failure_) std::rethrow_exception(failure_);
}

void Worker::serve() {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return job_ || ending_; });
    if (!job_) return;
    lock.unlock();
    std::exception_ptr failure;
    try {
      job_();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    failure_ = failure;
    job_ = nullptr;
    changed_.notify_all();
  }
}

}  // namespace haystack::cli

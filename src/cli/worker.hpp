// A stage of a pipeline.
#pragma once

#include <condition_variable>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

namespace haystack::cli {

/// Runs jobs one at a time, in order. As `submit` waits for the job before, two buffers that are
/// filled in turn suffice to keep both sides busy.
class Worker {
 public:
  /// Without a thread of its own, a job runs inside `submit`.
  explicit Worker(bool own_thread);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  /// Once a job has thrown, these two throw its exception.
  void submit(std::function<void()> job);
  void wait();

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::function<void()> job_;  ///< Empty when idle.
  std::exception_ptr failure_;
  bool ending_ = false;
  std::jthread thread_;
};

}  // namespace haystack::cli

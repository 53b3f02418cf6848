// How the process ends when it is stopped from outside.
#pragma once

#include <filesystem>

namespace haystack::cli {

/// Makes a closed pipe and a file-size limit into errors of `write`, and has the signals that stop
/// a job remove the output's temporary file first.
void handle_signals();

/// Names that file.
void remove_when_stopped(const std::filesystem::path& temporary);

}  // namespace haystack::cli

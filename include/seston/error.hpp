// The two errors that Seston reports to its user.
//
// A collective call throws these on every rank, with the same text, so that one rank can print it
// and all can shut down in order. Any other exception concerns one rank alone.
#pragma once

#include <stdexcept>

namespace seston {

/// The case, a file that it names, or an option is wrong. The program exits with status 2.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The run cannot go on: it blew up, or its results cannot be written. The program exits with 1.
class RunError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace seston

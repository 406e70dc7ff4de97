// A handler that only sets a flag.
#include "src/run/stop_signals.hpp"

#include <atomic>

namespace seston {
namespace {

constexpr std::array<int, 4> handled{SIGUSR1, SIGTERM, SIGINT, SIGXFSZ};

std::atomic<int> last_signal = 0;

void note(int signal) { last_signal = signal; }

}  // namespace

StopSignals::StopSignals() {
  for (std::size_t i = 0; i < handled.size(); ++i) {
    struct sigaction action {};
    action.sa_handler = handled[i] == SIGXFSZ ? SIG_IGN : note;
    action.sa_flags = SA_RESTART;
    sigaction(handled[i], &action, &earlier_[i]);
  }
}

StopSignals::~StopSignals() {
  for (std::size_t i = 0; i < handled.size(); ++i) sigaction(handled[i], &earlier_[i], nullptr);
  last_signal = 0;
}

int StopSignals::received() const { return last_signal; }

std::string_view stop_cause(int signal) {
  if (signal == 0) return "`seston stop`";
  return signal == SIGUSR1 ? "SIGUSR1" : signal == SIGTERM ? "SIGTERM" : "SIGINT";
}

}  // namespace seston

// Times the phases of a step on the device. It costs nothing unless a Timeline exists.
#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "kernels/core/device.hpp"

namespace seston {

/// Records the device's phases for as long as it lives.
class Timeline {
 public:
  struct Entry {
    std::string_view phase;
    Stream stream;
    std::unique_ptr<Event> begin;
    std::unique_ptr<Event> end;
  };

  explicit Timeline(Device& device) : device_(device) { device.timeline = this; }
  Timeline(const Timeline&) = delete;
  ~Timeline() { device_.timeline = nullptr; }

  std::vector<Entry> entries;

 private:
  Device& device_;
};

/// A phase lasts from the work queued after its construction to that queued before its destruction.
class Phase {
 public:
  Phase(Device& device, std::string_view name, Stream stream = Stream::compute) : stream_(stream) {
    if (device.timeline == nullptr) return;
    const auto& entry = device.timeline->entries.emplace_back(
        Timeline::Entry{name, stream, device.make_event(true), device.make_event(true)});
    entry.begin->record(stream);
    end_ = entry.end.get();
  }
  Phase(const Phase&) = delete;
  ~Phase() {
    if (end_ != nullptr) end_->record(stream_);
  }

 private:
  Stream stream_;
  Event* end_ = nullptr;
};

}  // namespace seston

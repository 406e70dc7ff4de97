// Notes when each phase of a step begins and ends on the device. It costs nothing unless it is on.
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
    Lane lane;
    std::unique_ptr<Marker> begin;
    std::unique_ptr<Marker> end;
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
  Phase(Device& device, std::string_view name, Lane lane = Lane::compute) : lane_(lane) {
    if (device.timeline == nullptr) return;
    const auto& entry = device.timeline->entries.emplace_back(
        Timeline::Entry{name, lane, device.make_marker(true), device.make_marker(true)});
    entry.begin->place(lane);
    end_ = entry.end.get();
  }
  Phase(const Phase&) = delete;
  ~Phase() {
    if (end_ != nullptr) end_->place(lane_);
  }

 private:
  Lane lane_;
  Marker* end_ = nullptr;
};

}  // namespace seston

// One message to each neighbouring rank and one from it, while the device goes on working.
#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "decomposition/rank_grid.hpp"
#include "decomposition/ranks.hpp"
#include "kernels/buffer.hpp"
#include "kernels/timeline.hpp"

namespace seston {

/// A rank and its surroundings, as every exchange needs them.
struct Neighbourhood {
  const Ranks& ranks;
  const RankGrid& grid;
  Device& device;
  bool is_staged;
};

/// Each kind of exchange has its own tags, since several can be under way at once.
enum class Channel { fluid_halo, ghosts, migrants };

/// Messages are numbered by the direction in which they travel, and lie in that order in the outbox
/// and in the inbox. Both are in device memory.
class Exchange {
 public:
  using Counts = std::array<std::size_t, direction_count>;

  Exchange(const Neighbourhood& around, Channel channel, std::string_view name);

  /// Tells the neighbours how many items they will get, and learns how many will come.
  Counts announce(const Counts& outgoing) const;

  void plan(const Counts& outgoing, const Counts& incoming, std::size_t item_bytes);

  std::byte* outbox() const { return outbox_.data(); }
  std::byte* inbox() const { return inbox_.data(); }
  std::size_t outgoing_bytes() const { return outgoing_bytes_; }

  /// Call once the packing is queued. On a GPU the messages leave in finish(), so queue the work
  /// that shall overlap them before calling that.
  void start();

  /// Waits for the messages. Work that is queued afterwards sees the inbox.
  void finish();

 private:
  struct Message {
    int rank;
    int tag;
    std::size_t offset;
    int bytes;
  };

  void post_receives();
  void send(const Message& message);
  void pass_on_arrivals(bool waits);

  Neighbourhood around_;
  int first_tag_;
  std::string_view name_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  std::vector<MPI_Request> sending_;
  std::vector<MPI_Request> receiving_;
  std::size_t outgoing_bytes_ = 0;
  std::size_t incoming_bytes_ = 0;
  Buffer<std::byte> outbox_;
  Buffer<std::byte> inbox_;
  Buffer<std::byte> staged_outbox_;
  Buffer<std::byte> staged_inbox_;
  std::unique_ptr<Marker> ready_;
  std::vector<std::unique_ptr<Marker>> copied_;  ///< For each staged send.
  std::optional<Phase> in_flight_;
};

/// The sizes of the buckets of the 27 directions, from their bounds.
Exchange::Counts counts_by_direction(const std::vector<Index>& bounds);

std::size_t total(const Exchange::Counts& counts);

}  // namespace seston

// Exchanges one message with each neighbour, while the device keeps working.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "decomposition/communicator.hpp"
#include "decomposition/routes.hpp"
#include "kernels/core/buffer.hpp"
#include "kernels/core/timeline.hpp"

namespace seston {

/// A rank's part in the domain decomposition: its communicator, grid, routes and device.
struct Domain {
  const Communicator& ranks;
  const RankGrid& grid;
  const Routes& routes;
  Device& device;
  bool is_staged;
};

/// Each kind of exchange has its own tags, since several can be under way at once.
enum class Channel { fluid_halo, ghosts, migrants, count };

/// Messages lie in the order of their routes in the outbox and in the inbox. Both are in device
/// memory.
class Exchange {
 public:
  using Counts = std::vector<std::size_t>;  ///< For each route.

  Exchange(const Domain& domain, Channel channel, std::string_view name);

  /// Tells the neighbours how many items they will get, and learns how many will come.
  Counts exchange_counts(const Counts& outgoing) const;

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

  /// A local copy from the outbox to the inbox, which replaces a message to this same rank.
  struct Copy {
    std::size_t from;
    std::size_t to;
    std::size_t bytes;
  };

  int tag(const Route& route) const {
    return route.number * static_cast<int>(Channel::count) + static_cast<int>(channel_);
  }
  bool has_messages() const { return !sends_.empty() || !receives_.empty(); }
  void post_receives();
  void send(const Message& message);
  void pass_on_arrivals(bool waits);

  Domain domain_;
  Channel channel_;
  std::string_view name_;
  std::vector<Message> sends_;
  std::vector<Message> receives_;
  std::vector<Copy> copies_;
  std::vector<MPI_Request> sending_;
  std::vector<MPI_Request> receiving_;
  std::size_t outgoing_bytes_ = 0;
  std::size_t incoming_bytes_ = 0;
  Buffer<std::byte> outbox_;
  Buffer<std::byte> inbox_;
  Buffer<std::byte> staged_outbox_;
  Buffer<std::byte> staged_inbox_;
  std::unique_ptr<Event> ready_;
  std::vector<std::unique_ptr<Event>> copied_;  ///< For each staged send.
  std::optional<Phase> in_flight_;
};

/// The sizes of the routes' buckets, from their bounds.
Exchange::Counts counts_by_route(const std::vector<Index>& bounds, const RouteMap& map);
std::size_t total(const Exchange::Counts& counts);

}  // namespace seston

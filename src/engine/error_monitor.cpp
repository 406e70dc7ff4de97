#include "src/engine/error_monitor.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>

#include "decomposition/communicator.hpp"
#include "kernels/fluid/moments.hpp"
#include "seston/trigger.hpp"
#include "src/geometry/solids.hpp"

namespace seston {
namespace {

constexpr std::string_view gentler = "Use a smaller run.dt or weaker forces";

std::string describe_broken_bond(const Model& model, double length, bool is_at_start) {
  const double unit = model.units.length;
  const std::string_view remedy =
      is_at_start ? "Check the positions and the bond's table" : gentler;
  if (length < 0.999 * model.longest_bond() ||
      std::ranges::all_of(model.bonds, &BondParams::is_bounded)) {
    return fmt::format("is broken: at a length of {:.5g}, it has reached its r_max. {}",
                       length * unit, remedy);
  }
  for (int a = 0; a < 3; ++a) {
    if (!model.periodic[a] || model.box[a] / 2 > 1.03 * model.longest_bond()) continue;
    return fmt::format(
        "is too long for the box: a bond must stay under half of each periodic edge, but its "
        "length is {:.5g} and the box is only {:.5g} wide along {}. {}ake the box wider",
        length * unit, model.case_box[a], "xyz"[a],
        is_at_start ? "M" : "Use a smaller run.dt or a stiffer bond, or m");
  }
  return fmt::format("is broken: its length, {:.5g}, is thousands of times its usual one. {}",
                     length * unit, remedy);
}

std::string describe_overlap(const Model& model, double distance, bool is_at_start) {
  bool some_begin_beyond = false;
  bool all_begin_beyond = true;
  for (const PairParams& pair : model.pairs) {
    if (pair.cutoff == 0) continue;
    const auto* table = std::get_if<Tabulated>(&pair.potential);
    const bool begins_beyond = table != nullptr && distance < table->pieces[0].start;
    some_begin_beyond |= begins_beyond;
    all_begin_beyond &= begins_beyond;
  }
  const double shown = distance * model.units.length;
  if (some_begin_beyond && all_begin_beyond) {
    return fmt::format(
        "are closer than the first distance of their table, at {:.4g}. Extend the table to shorter "
        "distances{}",
        shown, is_at_start ? ", or start them further apart" : "");
  }
  return fmt::format(
      "overlap: at a distance of {:.4g}, their force is too large to integrate. {}{}", shown,
      is_at_start ? "Start them further apart" : gentler,
      some_begin_beyond ? ". If their pair is a table, it must begin closer" : "");
}

}  // namespace

ErrorMonitor::ErrorMonitor(const Model& model, const Domain& domain)
    : model_(model),
      domain_(domain),
      host_flags_(domain.device, 1, Memory::host),
      fault_claimed_(domain.device, std::vector<Index>{0}) {
  *host_flags_.data() = {};
}

ErrorMonitor::Status ErrorMonitor::poll() {
  HostFlags& host_flags = *host_flags_.data();
  const bool has_fault = std::atomic_ref(host_flags.fault.kind).load() != FaultKind::none;
  const bool lists_stale = std::atomic_ref(host_flags.lists_stale).exchange(0) != 0;
  const std::int64_t worst = domain_.ranks.max(std::int64_t{has_fault ? 2 : lists_stale ? 1 : 0});
  return {worst == 2, worst >= 1};
}

void ErrorMonitor::check() const {
  domain_.device.wait();
  const Fault fault = host_flags_.data()->fault;
  const std::int64_t step = fault.kind == FaultKind::none ? never : fault.step;
  const std::int64_t earliest = domain_.ranks.min(step);
  if (earliest == never) return;
  domain_.ranks.collectively([&] {
    if (step == earliest) throw RunError(fmt::format("step {}: {}", step, describe(fault)));
  });
}

std::string ErrorMonitor::describe(const Fault& fault) const {
  const Units& units = model_.units;
  const double size = std::sqrt(double{fault.value});
  const auto node = [&] {
    const Int3 cells = model_.fluid->cells;
    return fmt::format("node ({}, {}, {})", fault.subject % cells.x,
                       fault.subject / cells.x % cells.y, fault.subject / cells.x / cells.y);
  };
  const std::string pair = fmt::format("particles {} and {}", std::min(fault.subject, fault.other),
                                       std::max(fault.subject, fault.other));
  switch (fault.kind) {
    case FaultKind::fluid_too_fast:
      if (!std::isfinite(size)) return fmt::format("the fluid at {} is NaN. {}", node(), gentler);
      return fmt::format(
          "the fluid at {} moves at {:.4g}, a Mach number of {:.3g}, and the limit is {:.3g}. {}",
          node(), size * units.velocity(), size / std::sqrt(sound_speed_squared),
          model_.fluid->limits.max_speed() / std::sqrt(sound_speed_squared), gentler);
    case FaultKind::fluid_compressed:
      return fmt::format(
          "the fluid at {} has {:.3g} times its density, so it is no longer nearly incompressible. "
          "{}, and check that each inlet leads to an outlet",
          node(), fault.value, gentler);
    case FaultKind::broken_bond:
      return fmt::format("the bond between {} {}", pair,
                         describe_broken_bond(model_, size, fault.step == 0));
    case FaultKind::force_overflow:
      return fmt::format("{} {}", pair, describe_overlap(model_, size, fault.step == 0));
    case FaultKind::particle_too_fast:
      return fmt::format(
          "particle {} outruns its halo and neighbour lists: it moves {:.4g} in one step, and the "
          "limit is {:.4g}. {}{}",
          fault.subject, size * model_.step * units.length, model_.speed_limit * units.length,
          fault.step <= 2 ? "If it starts overlapping another particle, move it. " : "", gentler);
    case FaultKind::too_close_to_wall:
      return fmt::format(
          "particle {} is only {:.4g} from the wall \"{}\", under half its wall_distance. {}",
          fault.subject, size * units.length, model_.solids->walls()[fault.other].name,
          fault.step == 0 ? "Move it, or give its type a smaller wall_distance"
                          : "Give its type a larger wall_epsilon, or use a smaller run.dt");
    case FaultKind::inside_sphere:
      return fmt::format(
          "particle {} is inside sphere {}, or too near its surface: {:.4g} from its centre. {}",
          fault.subject, fault.other, size * units.length,
          fault.step == 0
              ? "Move one of them, or let the particle in with a pair whose epsilon is 0"
              : "Give the particle's type a larger wall_epsilon, or use a smaller run.dt");
    case FaultKind::spheres_overlap:
      return fmt::format(
          "spheres {} and {} overlap: their centres are {:.4g} apart. Give their type a larger "
          "wall_epsilon, or use a smaller run.dt",
          std::min(fault.subject, fault.other), std::max(fault.subject, fault.other),
          size * units.length);
    default:
      return fmt::format(
          "particle {} passes on an impulse of {:.4g}, which overflows its fixed-point sum. "
          "Use a smaller run.dt or friction",
          fault.subject, size * units.momentum());
  }
}

}  // namespace seston

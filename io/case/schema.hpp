// Every key of a case file, stated once for reading, checking, writing and suggesting.
//
// A `describe` tells a visitor what one table holds:
//
//   required(key, field, range)   a key that must be given
//   optional(key, field, range)   one whose default is the field's initial value
//   either(key, field, key, field, range)   exactly one of two keys
//   at_most_one(key, field, key, field, range)   the same, or neither
//   choice(key, variant, options...)        a word that selects further keys
//   table(key, field)             [key]
//   tables(key, list)             [key.NAME], any number of times
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "io/case/range.hpp"
#include "seston/case.hpp"

namespace seston::schema {

/// The word that selects `Settings` in a choice.
template <class Settings>
struct Option {
  std::string_view word;
};

/// The words for an enumeration's values, in its order. A case may also leave it to "auto".
inline std::vector<std::string> words_for(Precision /*any*/) {
  return {"mixed", "single", "double"};
}
inline std::vector<std::string> words_for(CollisionKind /*any*/) { return {"regularized", "trt"}; }
inline std::vector<std::string> words_for(Axis /*any*/) { return {"x", "y", "z"}; }

template <class T>
concept Worded = requires(T value) {
  words_for(value);
};

/// Only read: a case holds it, and is written, as the Lennard-Jones potential that it is.
struct WcaSettings : LennardJonesSettings {
  void describe(auto& keys) {
    keys.required("epsilon", epsilon, non_negative);
    keys.required("sigma", sigma, positive);
    cutoff = wca(epsilon, sigma).cutoff;
  }
};

/// A vector for which a single number may stand.
struct ByAxis : Double3 {};

inline constexpr int min_beads = 12;  ///< On a sphere.

inline std::string dotted(std::string_view table, std::string_view key) {
  return table.empty() ? std::string(key) : fmt::format("{}.{}", table, key);
}

/// Calls `action(word, settings)` for the option that `variant` holds.
template <class Variant, class Action, class... Settings>
void with_chosen(Variant& variant, Action action, Option<Settings>... options) {
  const auto act_if_chosen = [&]<class Candidate>(Option<Candidate> option) {
    std::visit(
        [&]<class Held>(Held& held) {
          if constexpr (std::is_same_v<Held, Candidate>) action(option.word, held);
        },
        variant);
  };
  (act_if_chosen(options), ...);
}

void describe(auto& keys, RunSettings& run) {
  keys.required("dt", run.dt, positive);
  keys.required("steps", run.steps, non_negative);
  keys.optional("kT", run.kT, non_negative);
  keys.optional("seed", run.seed);
  keys.optional("tolerance", run.tolerance, {"from 1e-4 to 0.2", 1e-4, 0.2});
}

void describe(auto& keys, BoxSettings& box) {
  keys.optional("size", box.size, positive);
  keys.optional("origin", box.origin);
  keys.optional("periodic", box.periodic);
}

void describe(auto& keys, FluidSettings& fluid) {
  keys.either("spacing", fluid.spacing, "cells", fluid.cells, positive);
  keys.required("density", fluid.density, positive);
  std::optional<double> kinematic = fluid.kinematic_viscosity;
  std::optional<double> dynamic;
  keys.either("kinematic_viscosity", kinematic, "dynamic_viscosity", dynamic, positive);
  fluid.kinematic_viscosity = dynamic ? *dynamic / fluid.density : kinematic.value_or(0);
  keys.optional("bulk_viscosity", fluid.bulk_viscosity, positive);
  keys.optional("force_density", fluid.force_density);
  keys.optional("initial_velocity", fluid.initial_velocity);
  keys.optional("stencil", fluid.stencil, {"2, 3 or 4", 2, 4});
  keys.optional("precision", fluid.precision);
  keys.optional("collision", fluid.collision);
  keys.optional("trt_lambda", fluid.trt_lambda, {"from 1e-5 to 1", 1e-5, 1});
  keys.optional("substeps", fluid.substeps, {"from 1 to 1000", 1, 1000});
}

void describe(auto& keys, ParticleType& type) {
  keys.optional("mass", type.mass, positive);
  keys.at_most_one("friction", type.friction, "radius", type.radius, non_negative);
  keys.optional("force", type.force);
  keys.optional("wall_distance", type.wall_distance, positive);
  keys.optional("wall_epsilon", type.wall_epsilon, positive);
  keys.optional("fixed", type.fixed);
  std::optional<ByAxis> stiffness;
  if (type.trap_stiffness) stiffness = ByAxis{*type.trap_stiffness};
  keys.optional("trap_stiffness", stiffness, non_negative);
  if (stiffness) {
    type.trap_stiffness = static_cast<const Double3&>(*stiffness);
    keys.required("trap_center", type.trap_center);
  } else {
    keys.optional("trap_center", type.trap_center);
  }
  keys.optional("trap_velocity", type.trap_velocity);
  keys.optional("oscillating_force", type.oscillating_force);
  keys.optional("oscillation_period", type.oscillation_period, positive);
  keys.optional("thrust", type.thrust);
  keys.optional("dipole_length", type.dipole_length);
  keys.optional("rotational_diffusion", type.rotational_diffusion, non_negative);
}

/// A potential lists its own keys.
template <class Potential>
auto describe(auto& keys, Potential& potential) -> decltype(potential.describe(keys)) {
  potential.describe(keys);
}

template <class... Potentials>
void choose_potential(auto& keys, std::variant<Potentials...>& potential, auto... aliases) {
  keys.choice("potential", potential, aliases..., Option<Potentials>{Potentials::name}...);
}

void describe(auto& keys, PairSettings& pair) {
  keys.required("types", pair.types);
  choose_potential(keys, pair.potential, Option<WcaSettings>{"wca"});
}

template <const BondedKind& Kind, class Potential>
void describe(auto& keys, BondedSettings<Kind, Potential>& type) {
  choose_potential(keys, type.potential);
}

void describe(auto& keys, ListSource& list) {
  keys.required("type", list.type);
  keys.required("positions", list.positions);
  keys.optional("velocities", list.velocities);
  keys.optional("orientations", list.orientations);
}

void describe(auto& keys, RandomSource& random) {
  keys.required("type", random.type);
  keys.required("count", random.count, non_negative);
  keys.optional("region", random.region);
}

void describe(auto& keys, ChainSource& chains) {
  keys.required("type", chains.type);
  keys.required("bond", chains.bond);
  keys.required("count", chains.count, non_negative);
  keys.required("length", chains.length, positive);
  keys.optional("region", chains.region);
  keys.optional("angle", chains.angle);
  keys.optional("dihedral", chains.dihedral);
}

void describe(auto& keys, LammpsSource& lammps) {
  keys.required("file", lammps.file);
  keys.optional("atom_style", lammps.atom_style);
  keys.optional("replicate", lammps.replicate, positive);
  keys.optional("rigid", lammps.rigid);
}

void describe(auto& keys, SphereSource& spheres) {
  keys.required("type", spheres.type);
  keys.required("radius", spheres.radius, positive);
  keys.either("count", spheres.count, "positions", spheres.positions, Range{});
  keys.optional("mass", spheres.mass, non_negative);
  keys.optional("force", spheres.force);
  keys.optional("torque", spheres.torque);
  keys.optional("beads", spheres.beads, {"12 or more", min_beads});
  keys.optional("shell_radius", spheres.shell_radius, positive);
  keys.optional("friction", spheres.friction, positive);
}

void describe(auto& keys, ParticleSource& source) {
  keys.choice("kind", source.kind, Option<ListSource>{"list"}, Option<RandomSource>{"random"},
              Option<ChainSource>{"chains"}, Option<LammpsSource>{"lammps"},
              Option<SphereSource>{"spheres"});
}

void describe(auto& keys, PlaneShape& plane) {
  keys.required("point", plane.point);
  keys.required("normal", plane.normal);
}

void describe(auto& keys, SphereShape& sphere) {
  keys.required("center", sphere.center);
  keys.required("radius", sphere.radius, positive);
}

void describe(auto& keys, SpheresShape& spheres) {
  keys.either("centers", spheres.centers, "porosity", spheres.porosity, Range{});
  keys.required("radius", spheres.radius, positive);
  keys.optional("seed", spheres.seed);
}

void describe(auto& keys, CylinderShape& cylinder) {
  keys.required("center", cylinder.center);
  keys.required("axis", cylinder.axis);
  keys.required("radius", cylinder.radius, positive);
  keys.optional("length", cylinder.length, positive);
}

void describe(auto& keys, BoxShape& box) {
  keys.required("low", box.low);
  keys.required("high", box.high);
}

void describe(auto& keys, StlShape& stl) {
  keys.required("file", stl.file);
  keys.optional("scale", stl.scale, positive);
  keys.optional("translate", stl.translate);
}

void describe(auto& keys, VoxelShape& voxels) {
  keys.required("file", voxels.file);
  keys.required("dimensions", voxels.dimensions, {"from 1 to 1000000", 1, 1e6});
  keys.optional("solid_value", voxels.solid_value, {"from 0 to 255", 0, 255});
  keys.optional("voxel_size", voxels.voxel_size, positive);
  keys.optional("origin", voxels.origin);
}

void describe(auto& keys, SolidSettings& solid) {
  keys.choice("shape", solid.shape, Option<PlaneShape>{"plane"}, Option<SphereShape>{"sphere"},
              Option<SpheresShape>{"spheres"}, Option<CylinderShape>{"cylinder"},
              Option<BoxShape>{"box"}, Option<StlShape>{"stl"}, Option<VoxelShape>{"voxels"});
  keys.optional("invert", solid.invert);
  keys.optional("velocity", solid.velocity);
  keys.optional("angular_velocity", solid.angular_velocity);
  keys.optional("pivot", solid.pivot);
}

void describe(auto& keys, FaceSettings& face) {
  keys.either("velocity", face.velocity, "pressure", face.pressure, Range{});
}

void describe(auto& keys, ShearSettings& shear) {
  keys.required("rate", shear.rate);
  keys.optional("developed", shear.developed);
}

void describe(auto& keys, OutputSettings& output) {
  keys.optional("log_every", output.log_every, non_negative);
  keys.optional("trajectory_every", output.trajectory_every, non_negative);
  keys.optional("bodies_every", output.bodies_every, non_negative);
  keys.optional("fields_every", output.fields_every, non_negative);
  keys.optional("fields_stride", output.fields_stride, positive);
  keys.optional("fields_slice_x", output.fields_slice[0]);
  keys.optional("fields_slice_y", output.fields_slice[1]);
  keys.optional("fields_slice_z", output.fields_slice[2]);
  keys.optional("checkpoint_every", output.checkpoint_every, non_negative);
  keys.optional("checkpoint_minutes", output.checkpoint_minutes, non_negative);
  keys.optional("pressure", output.pressure);
  keys.optional("chain_sizes", output.chain_sizes);
  keys.optional("observables", output.observables);
  keys.optional("correlations_every", output.correlations_every, non_negative);
  keys.optional("profile_every", output.profile_every, non_negative);
  keys.optional("profile_axis", output.profile_axis);
  keys.optional("profile_bins", output.profile_bins, Range{"from 1 to 100000", 1, 1e5});
  keys.optional("averages_from", output.averages_from, non_negative);
}

void describe(auto& keys, Case& settings) {
  keys.table("run", settings.run);
  keys.table("box", settings.box);
  keys.table("fluid", settings.fluid);
  keys.tables("types", settings.types);
  keys.tables("pairs", settings.pairs);
  for_each_bonded_kind(
      [&](const BondedKind& kind, auto tables) { keys.tables(kind.plural, settings.*tables); });
  keys.tables("particles", settings.particles);
  keys.tables("solids", settings.solids);
  keys.tables("faces", settings.faces);
  keys.table("shear", settings.shear);
  keys.table("output", settings.output);
}

}  // namespace seston::schema

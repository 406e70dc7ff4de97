#include "src/run/columns.hpp"

#include <algorithm>

namespace seston {
namespace {

/// The suffix of the column that sums a type's three axes. Beside the type "b", whose part along x
/// is msd_b_x, the type "b_x" has msd_b_x_total.
std::string name_of_total(const Case& settings, std::string name) {
  const auto is_type = [&](const std::string& text) {
    return std::ranges::find(settings.types, text, &ParticleType::name) != settings.types.end();
  };
  const bool ends_in_axis = name.ends_with("_x") || name.ends_with("_y") || name.ends_with("_z");
  if (!ends_in_axis || !is_type(name.substr(0, name.size() - 2))) return name;
  do name += "_total";
  while (is_type(name));
  return name;
}

}  // namespace

NamedValues row_of(const CorrelationsAtLag& lag, const Case& settings) {
  NamedValues row;
  const auto add_with_total = [&](const std::string& total, const std::string& name,
                                  const Double3& by_axis) {
    row.add(total, by_axis.x + by_axis.y + by_axis.z);
    row.add(name, by_axis);
  };
  row.add("lag_steps", static_cast<double>(lag.steps));
  row.add("lag_time", lag.time);
  row.add("origins", static_cast<double>(lag.origins));
  for (std::size_t type = 0; type < lag.types.size(); ++type) {
    const std::string& name = settings.types[type].name;
    const std::string total = name_of_total(settings, name);
    add_with_total("msd_" + total, "msd_" + name, lag.types[type].squared_displacement);
    add_with_total("vacf_" + total, "vacf_" + name, lag.types[type].velocity_product);
  }
  if (lag.chains) {
    add_with_total("chain_msd", "chain_msd", lag.chains->squared_displacement);
    add_with_total("chain_vacf", "chain_vacf", lag.chains->velocity_product);
  }
  return row;
}

NamedValues row_of(const ProfileBin& bin, const Case& settings) {
  NamedValues row;
  const auto add_layer = [&](const std::string& prefix, const LayerMeans& layer,
                             const std::string& suffix) {
    row.add(prefix + "density" + suffix, layer.density);
    row.add(prefix + "velocity" + suffix, layer.velocity);
    row.add(prefix + "kT" + suffix, layer.kT);
  };
  row.add(std::string(1, "xyz"[static_cast<int>(*settings.output.profile_axis)]), bin.position);
  row.add("samples", static_cast<double>(bin.samples));
  if (bin.fluid) add_layer("fluid_", *bin.fluid, "");
  for (std::size_t type = 0; type < bin.types.size(); ++type)
    add_layer("", bin.types[type], '_' + settings.types[type].name);
  return row;
}

}  // namespace seston

#include "io/case/validate_walls.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "io/case/schema.hpp"
#include "io/suggest.hpp"

namespace seston {
namespace {

using schema::dotted;

int face_number(std::string_view name) {
  return static_cast<int>(std::ranges::find(face_names, name) - face_names.begin());
}

struct ShapeChecker {
  const Case& settings;
  std::string path;

  void require(bool holds, std::string_view key, std::string_view problem) const {
    if (!holds) throw settings.error(dotted(path, key), problem);
  }

  void operator()(const auto& /*shape*/) const {}

  void operator()(const PlaneShape& plane) const {
    require(plane.normal != Double3{}, "normal", "cannot be zero; it points into the fluid");
  }

  void operator()(const CylinderShape& cylinder) const {
    require(cylinder.axis != Double3{}, "axis", "cannot be zero; it is the cylinder's direction");
  }

  void operator()(const BoxShape& box) const {
    for (int axis = 0; axis < 3; ++axis) {
      require(box.low[axis] < box.high[axis], "high",
              fmt::format("is {} along {}, which must be above low, {}", box.high[axis],
                          "xyz"[axis], box.low[axis]));
    }
  }

  void operator()(const SpheresShape& spheres) const {
    schema::check_range(settings, dotted(path, "porosity"), spheres.porosity,
                        {"from 0.001 to 0.999", 0.001, 0.999});
    require(std::in_range<std::int64_t>(spheres.seed), "seed", "must be below 2^63");
    if (!spheres.centers) return;
    require(!spheres.centers->empty(), "centers", "is empty; give a centre, or remove the solid");
    require(spheres.seed == 0, "seed", "goes with porosity, not with centers; remove it");
  }
};

/// A solid's name begins those of its columns in observables.csv.
void check_name(const Case& settings, const std::string& name) {
  const auto refuse = [&](bool is_wrong, std::string_view problem) {
    if (is_wrong) throw settings.error(dotted("solids", name), problem);
  };
  refuse(face_number(name) < std::ssize(face_names),
         "this is the name of a face of the box; choose another");
  refuse(
      name.find_first_of("=+-@\t") == 0,
      "a spreadsheet would take this solid's columns for formulas; begin its name with a letter");
  refuse(name.find_first_of("\r\n") != std::string::npos, "a solid's name must be one line");
}

void check_solid(const Case& settings, const SolidSettings& solid) {
  check_name(settings, solid.name);
  const ShapeChecker checker{settings, dotted("solids", solid.name)};
  std::visit(checker, solid.shape);
  const std::string_view problem = "a moving wall drags only a [fluid], and there is none";
  checker.require(settings.fluid || solid.velocity == Double3{}, "velocity", problem);
  checker.require(settings.fluid || solid.angular_velocity == Double3{}, "angular_velocity",
                  problem);
}

void check_face(const Case& settings, const FaceSettings& face) {
  const std::string path = dotted("faces", face.name);
  const int axis = face_number(face.name) / 2;
  if (axis == 3) {
    const std::vector<std::string> names(face_names.begin(), face_names.end());
    throw settings.error(path, fmt::format("the faces are {}{}", fmt::join(names, ", "),
                                           did_you_mean(face.name, names)));
  }
  if (settings.box.periodic[axis]) {
    throw settings.error(path, fmt::format("the box is periodic along {}, so it has no such face; "
                                           "close the axis with box.periodic",
                                           "xyz"[axis]));
  }
  if (!settings.fluid) throw settings.error(path, "this acts only on a [fluid], and there is none");
}

/// Solids may cover parts of the inlets. Their balance is then known only from the lattice.
void check_inflow(const Case& settings) {
  if (!settings.box.size || !settings.solids.empty()) return;
  double net = 0;
  double gross = 0;
  std::string inlet;
  for (const FaceSettings& face : settings.faces) {
    if (face.pressure) return;
    const int number = face_number(face.name);
    const double rate = (*face.velocity)[number / 2] / (*settings.box.size)[number / 2];
    net += number % 2 == 0 ? rate : -rate;
    gross += std::abs(rate);
    if (rate != 0) inlet = face.name;
  }
  if (std::abs(net) > 1e-9 * gross) throw unbalanced_inflow(settings, inlet, net);
}

}  // namespace

InputError unbalanced_inflow(const Case& settings, std::string_view inlet, double net_inflow) {
  return settings.error(
      fmt::format("faces.{}.velocity", inlet),
      fmt::format("more fluid would {} the box than {} it; make a face an outlet with pressure = 0",
                  net_inflow > 0 ? "enter" : "leave", net_inflow > 0 ? "leave" : "enter"));
}

void validate_walls(const Case& settings) {
  if (settings.solids.size() > max_solids) {
    throw settings.error("solids", fmt::format("a case holds at most {} solids; make many spheres "
                                               "one with shape = \"spheres\"",
                                               max_solids));
  }
  for (const SolidSettings& solid : settings.solids) check_solid(settings, solid);
  for (const FaceSettings& face : settings.faces) check_face(settings, face);
  check_inflow(settings);
}

}  // namespace seston

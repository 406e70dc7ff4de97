// Checks, writes and compares cases. seston/case.hpp reads them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "seston/case.hpp"

namespace seston {

/// Makes every check that needs no data file. Throws InputError.
void validate(const Case& settings);

/// A case file from which `parse_case(text)` gives back exactly `settings`, but for its origins.
std::string to_toml(const Case& settings);

/// to_toml() with absolute paths, so that it can be kept in any folder.
std::string to_portable_toml(Case settings);

/// Whether a table makes particles of this type. A data file may have any type that is a number.
bool may_have_type(const ParticleSource& source, const std::string& type);

/// Whether a table of particles is a data file whose molecules are rigid.
bool has_rigid_molecules(const ParticleSource& source);

struct InputFile {
  std::string key;  ///< Dotted, such as "solids.vessel.file".
  std::filesystem::path path;
};

/// The data file and the geometry files that a case names.
std::vector<InputFile> input_files(const Case& settings);

struct Difference {
  std::string key;     ///< Dotted, such as "fluid.density".
  std::string stored;  ///< The value as a case file would give it, or "not given".
  std::string given;
};

/// The first difference other than in run.steps, [output] or the path of an input file. The order
/// of types, bonds, angles, sources and solids counts, because it numbers them and the particles.
std::optional<Difference> physics_difference(const Case& stored, const Case& given);

}  // namespace seston

// Reads the sections that the manual of LAMMPS's read_data command lists.
#include "io/lammps/sections.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "io/lammps/atom_style.hpp"
#include "io/suggest.hpp"

namespace seston::lammps {
namespace {

/// In box edges. It keeps the sum of a flag, a position's offset and a bond's shift in 32 bits.
constexpr int farthest_image = 1 << 28;

std::string heading_of(const BondedKind& kind) {
  return char(std::toupper(kind.plural[0])) + std::string(kind.plural + 1);
}

class SectionReader {
 public:
  SectionReader(const LammpsSource& source, const RowHandlers& handlers)
      : source_(source), handlers_(handlers), lines_(source.file), contents_{read_header(lines_)} {}

  Contents read() {
    while (!lines_.at_end()) read_section();
    require("Atoms", header_.atom_count);
    for (const BondedKind& kind : bonded_kinds)
      require(heading_of(kind), header_.group_counts[kind]);
    return contents_;
  }

 private:
  void read_section() {
    const std::string name = lower_case(lines_.phrase());
    if (!seen_.insert(name).second) {
      throw lines_.error(fmt::format("this is the second {} section", lines_.phrase()));
    }
    std::vector<std::string> usual{"Atoms", "Velocities", "Masses"};
    for (const BondedKind& kind : bonded_kinds) {
      Types& types = header_.group_types[kind];
      if (name == kind.plural)
        return read_rows(header_.group_counts[kind], kind.plural, [&] { read_group(kind); });
      if (name == fmt::format("{} type labels", kind.name))
        return read_rows(types.count, fmt::format("{} types", kind.name),
                         [&] { read_label(types); });
      usual.push_back(heading_of(kind));
    }
    if (name == "atoms") {
      const Layout layout = choose_layout(lines_, header_, source_.atom_style);
      if (source_.rigid && !layout.molecule) {
        throw lines_.error(fmt::format(
            "rigid = true makes a body of each molecule, but atom style \"{}\" has no molecule ids",
            layout.style));
      }
      read_rows(header_.atom_count, "atoms", [&] { read_atom(layout); });
    } else if (name == "velocities") {
      read_rows(header_.atom_count, "atoms", [&] { read_velocity(); });
    } else if (name == "masses") {
      read_rows(header_.atom_types.count, "atom types", [&] { read_mass(); });
    } else if (name == "atom type labels") {
      read_rows(header_.atom_types.count, "atom types", [&] { read_label(header_.atom_types); });
    } else if (name.ends_with(" coeffs")) {
      contents_.notes.push_back(fmt::format("{}:{}: {} is not used; potentials come from the case",
                                            source_.file.string(), lines_.number(),
                                            lines_.phrase()));
      for_each_row([] {});
    } else if (name.ends_with(" type labels")) {
      for_each_row([] {});  // They name impropers and the like, of which the file has none.
    } else if (is_unsupported(name)) {
      for_each_row([&] { throw lines_.error(unsupported_problem(name)); });
    } else {
      throw lines_.error(
          fmt::format("\"{}\" is not a section that this version reads{}; "
                      "delete it if the run does not need it",
                      lines_.phrase(), did_you_mean(name, usual)));
    }
  }

  std::int64_t for_each_row(auto read_row) {
    std::int64_t rows = 0;
    for (lines_.advance(); lines_.at_row(); lines_.advance(), ++rows) read_row();
    return rows;
  }

  void read_rows(std::int64_t expected, std::string_view things, auto read_row) {
    const std::string heading = lines_.phrase();
    const std::int64_t line = lines_.number();
    const std::int64_t rows = for_each_row(read_row);
    if (rows == expected) return;
    std::string cause = "; correct the header, or the section";
    if (rows < expected) {
      cause = lines_.at_end()
                  ? "; is the file cut short?"
                  : fmt::format(" and ends at \"{}\" on line {}", lines_.phrase(), lines_.number());
    }
    throw error_at(source_.file, line,
                   fmt::format("the header says \"{} {}\", but {} has {} rows{}", expected, things,
                               heading, rows, cause));
  }

  void require(std::string_view section, std::int64_t count) const {
    if (count == 0 || seen_.contains(lower_case(section))) return;
    throw lines_.error(
        fmt::format("the header says \"{} {}\", but there is no {} section; is the file cut short?",
                    count, lower_case(section), section));
  }

  void expect_columns(std::size_t count, std::string_view columns) const {
    if (lines_.size() == count) return;
    throw lines_.error(
        fmt::format("\"{}\" should have the {} columns \"{}\"", lines_.phrase(), count, columns));
  }

  ParticleId id_in(std::size_t column) const {
    return lines_.integer(column, "an atom's id", 1, max_particle_id);
  }

  /// Says how the row was read, since a wrong style is the likeliest cause of an error in it.
  void read_atom(const Layout& layout) {
    Atom atom;
    try {
      atom = parse_atom(layout);
    } catch (const InputError& error) {
      throw InputError(
          fmt::format("{} (read in atom style \"{}\": {}, and optionally 3 image flags)",
                      error.what(), layout.style, layout.columns));
    }
    handlers_.atom(atom, lines_.number());
  }

  Atom parse_atom(const Layout& layout) {
    const bool has_image = lines_.size() == layout.count + 3;
    if (!has_image) expect_columns(layout.count, layout.columns);
    if (atom_columns_ == 0) atom_columns_ = lines_.size();
    if (lines_.size() != atom_columns_)
      throw lines_.error("all atoms or none must have image flags");

    Atom atom{id_in(0), header_.atom_types.read(lines_, layout.type),
              lines_.vector(layout.position, "a position")};
    if (layout.molecule) {
      atom.molecule =
          lines_.integer(*layout.molecule, "a molecule's id", -max_particle_id, max_particle_id);
    }
    if (layout.charge && lines_.real(*layout.charge, "a charge") != 0) {
      throw lines_.error(fmt::format(
          "atom {} has charge {}, and this version has no electrostatics; to run without them, set "
          "the charges to 0, in LAMMPS with \"set group all charge 0\"",
          atom.id, lines_.word(*layout.charge)));
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (std::abs(atom.position[axis] - header_.origin[axis]) >
          farthest_image * header_.size[axis]) {
        throw lines_.error(
            fmt::format("atom {} is more than {} box edges from the box", atom.id, farthest_image));
      }
      if (!has_image) continue;
      atom.image[axis] = static_cast<int>(
          lines_.integer(layout.count + axis, "an image flag", -farthest_image, farthest_image));
    }
    return atom;
  }

  void read_velocity() const {
    expect_columns(4, "id vx vy vz");
    const ParticleId id = id_in(0);
    handlers_.velocity(id, lines_.vector(1, "a velocity"), lines_.number());
  }

  void read_group(const BondedKind& kind) const {
    std::string columns = "id type";
    for (int k = 0; k < kind.size; ++k)
      columns += kind == angle_kind && k == 1 ? " vertex" : " atom";
    expect_columns(2 + kind.size, columns);
    BondedGroup group{.type = header_.group_types[kind].read(lines_, 1)};
    for (int k = 0; k < kind.size; ++k) {
      const ParticleId id = group.particles[k] = id_in(2 + k);
      if (std::count(group.particles.begin(), group.particles.end(), id) == 1) continue;
      throw lines_.error(kind == bond_kind
                             ? fmt::format("this bond joins atom {} to itself", id)
                             : fmt::format("this {} has atom {} twice", kind.name, id));
    }
    handlers_.group(kind, group, lines_.number());
  }

  void read_mass() {
    expect_columns(2, "type mass");
    const int type = header_.atom_types.read(lines_, 0);
    const double mass = lines_.real(1, "a mass");
    if (mass <= 0) throw lines_.error(fmt::format("a mass must be above 0, not {}", mass));
    if (!contents_.masses.emplace(type, mass).second) {
      throw lines_.error(fmt::format("this is the second mass for atom type {}", type));
    }
  }

  void read_label(Types& types) const {
    expect_columns(2, "type label");
    if (!types.labels.emplace(lines_.word(1), types.read(lines_, 0)).second) {
      throw lines_.error(fmt::format("the label \"{}\" is used twice", lines_.word(1)));
    }
  }

  const LammpsSource& source_;
  const RowHandlers& handlers_;
  Lines lines_;
  Contents contents_;
  Header& header_ = contents_.header;
  std::set<std::string> seen_;
  std::size_t atom_columns_ = 0;
};

}  // namespace

Contents read_sections(const LammpsSource& source, const RowHandlers& handlers) {
  return SectionReader(source, handlers).read();
}

}  // namespace seston::lammps

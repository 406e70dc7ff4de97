"""A case that can be written in other units, shifted, or with its axes permuted."""

import copy
import json
import random
import struct
from dataclasses import dataclass, field

import numpy as np

# Dimensions are the exponents of length, time and mass.
LENGTH, TIME, MASS = np.eye(3)
SPEED = LENGTH - TIME
ENERGY = MASS + 2 * SPEED
FORCE = ENERGY - LENGTH
PRESSURE = ENERGY - 3 * LENGTH

POINTS = {"center", "centers", "low", "high", "positions", "region", "trap_center", "translate"}
POINTS |= {"origin"}
AXIAL_VECTORS = {"angular_velocity", "torque"}
FOR_EACH_AXIS = {"size", "cells", "periodic", "dimensions", "trap_stiffness"}
VECTORS = {"force", "force_density", "oscillating_force", "velocity", "velocities", "axis"}
VECTORS |= {"initial_velocity", "trap_velocity", "orientations"}


def by_name(*groups):
    return {name: dimensions for dimensions, names in groups for name in names.split()}


KEY_DIMENSIONS = by_name(
    (LENGTH, " ".join(POINTS)),
    (LENGTH, "size spacing radius length scale sigma cutoff r_max screening_length distances"),
    (LENGTH, "wall_distance dipole_length fields_slice_x fields_slice_y fields_slice_z"),
    (LENGTH, "r_min"),
    (-LENGTH, "alpha"),
    (TIME, "dt oscillation_period"),
    (-TIME, "rate angular_velocity rotational_diffusion"),
    (MASS, "mass"),
    (MASS - TIME, "friction"),
    (MASS - 3 * LENGTH, "density"),
    (SPEED, "velocity velocities initial_velocity trap_velocity"),
    (SPEED + LENGTH, "kinematic_viscosity bulk_viscosity"),
    (ENERGY, "kT epsilon wall_epsilon energies torque"),
    (ENERGY + LENGTH, "prefactor"),
    (FORCE, "force oscillating_force thrust"),
    (FORCE - LENGTH, "k trap_stiffness"),
    (PRESSURE, "pressure"),
    (PRESSURE - LENGTH, "force_density"),
)
COLUMN_DIMENSIONS = by_name(
    (ENERGY, "kT energy torque"),
    (FORCE, "force"),
    (MASS + SPEED, "momentum"),
    (SPEED, "flow"),
    (PRESSURE, "pressure stress"),
)


@dataclass
class Molecules:
    """A data file's contents. An atom is (id, molecule, type, position)."""

    atoms: list = field(default_factory=list)
    bonds: list = field(default_factory=list)
    angles: list = field(default_factory=list)
    dihedrals: list = field(default_factory=list)


@dataclass
class Case:
    """Tables by their dotted names. The cells are 1 wide and the box begins at 0."""

    tables: dict = field(default_factory=dict)
    molecules: Molecules = field(default_factory=Molecules)
    meshes: dict = field(default_factory=dict)  # triangles, by file name
    images: dict = field(default_factory=dict)  # voxels as [x, y, z], by file name

    def changed(self, changes):
        """A copy with these dotted keys set, or removed if their value is None."""
        case = copy.deepcopy(self)
        for dotted, value in changes.items():
            table, key = dotted.rsplit(".", 1)
            case.tables.setdefault(table, {})[key] = value
            if value is None:
                del case.tables[table][key]
        return case

    def __getitem__(self, dotted):
        table, key = dotted.rsplit(".", 1)
        return self.tables.get(table, {}).get(key)


@dataclass(frozen=True)
class Frame:
    """A way to write a case that must not change its physics."""

    units: tuple = (1, 1, 1)  # the case's length, time and mass are multiplied by these
    origin: tuple = (0, 0, 0)  # of the box
    shift: tuple = (0, 0, 0)  # of all that is in the box, by whole cells along periodic axes
    axes: tuple = (0, 1, 2)  # the case's axis that each written one stands for
    atom_order: int = 0

    def unit(self, dimensions):
        return float(np.prod(np.power(self.units, dimensions)))

    def permuted(self, vectors):
        return np.asarray(vectors)[..., list(self.axes)]

    def handedness(self):
        return round(np.linalg.det(self.permuted(np.eye(3))))

    def renamed(self, name):
        """Of a face, or of one of its columns."""
        if name[0] in "xyz" and name[1:].startswith(("_low", "_high")):
            return "xyz"[self.axes.index("xyz".index(name[0]))] + name[1:]
        return name

    def point(self, points):
        return self.permuted(np.add(points, self.origin) + self.shift) * self.units[0]

    def value(self, table, key, value):
        group = table.split(".")[0]
        if (group, key) == ("box", "origin"):
            return (self.permuted(self.origin) * self.units[0]).tolist()
        if key in POINTS:
            return self.point(value).tolist()
        if key.startswith("fields_slice_"):
            value += self.origin["xyz".index(key[-1])]
        if key in VECTORS | FOR_EACH_AXIS | AXIAL_VECTORS and np.ndim(value) > 0:
            value = self.permuted(value)
        if key in AXIAL_VECTORS or key == "phase":
            value = value * self.handedness()
        dimensions = {
            ("angles", "k"): ENERGY,
            ("dihedrals", "k"): ENERGY,
            ("particles", "length"): None,
            ("output", "pressure"): None,
        }.get((group, key), KEY_DIMENSIONS.get(key))
        return np.asarray(
            value if dimensions is None else np.multiply(value, self.unit(dimensions))
        ).tolist()

    def write(self, case, folder):
        """Writes the case and its files, and returns the path of the case file."""
        folder.mkdir(parents=True, exist_ok=True)
        lines = []
        for name, table in case.tables.items():
            group, _, own = name.partition(".")
            lines.append(f"[faces.{self.renamed(own)}]" if group == "faces" else f"[{name}]")
            lines += [f"{k} = {json.dumps(self.value(name, k, v))}" for k, v in table.items()]
        (folder / "case.toml").write_text("\n".join(lines) + "\n")
        if case.molecules.atoms:
            (folder / "atoms.data").write_text(self.data_file(case))
        for name, triangles in case.meshes.items():
            facets = (
                struct.pack("<12fH", 0, 0, 0, *t.ravel(), 0) for t in self.permuted(triangles)
            )
            header = bytes(80) + struct.pack("<I", len(triangles))
            (folder / name).write_bytes(header + b"".join(facets))
        for name, voxels in case.images.items():
            (folder / name).write_bytes(voxels.transpose(self.axes).tobytes(order="F"))
        return folder / "case.toml"

    def data_file(self, case):
        size, molecules = np.array(case["box.size"]), case.molecules
        low, high = (self.point(np.subtract(corner, self.shift)).tolist() for corner in (0, size))
        lines = ["Random molecules", ""]
        lines += [
            f"{len(getattr(molecules, name))} {name}" for name in ("atoms", "bonds", "angles")
        ]
        lines += ["2 atom types", "1 bond types", "1 angle types"]
        if molecules.dihedrals:
            lines += [f"{len(molecules.dihedrals)} dihedrals", "1 dihedral types"]
        lines += [f"{low[a]} {high[a]} {axis}lo {axis}hi" for a, axis in enumerate("xyz")]
        lines += ["", "Atoms # molecular", ""]
        for *numbers, position in random.Random(self.atom_order).sample(
            molecules.atoms, len(molecules.atoms)
        ):
            inside = np.add(position, self.shift) % size - self.shift
            lines.append(" ".join(map(str, numbers + self.point(inside).tolist())))
        for name in ("Bonds", "Angles", "Dihedrals"):
            rows = getattr(molecules, name.lower())
            lines += ["", name, ""] if rows else []
            lines += [" ".join(map(str, (k + 1, 1, *row))) for k, row in enumerate(rows)]
        return "\n".join(lines) + "\n"

    def restored(self, columns):
        """The energies, forces, flows and pressures of observables.csv, as in the plain frame."""
        to_case = str.maketrans("xyz", "".join("xyz"[a] for a in self.axes))
        found = {}
        for name, values in columns.items():
            words = name.split("_")
            kinds = [word for word in words if word in COLUMN_DIMENSIONS]
            if not kinds:
                continue
            words = [
                "".join(sorted(w.translate(to_case))) if set(w) <= {*"xyz"} else w for w in words
            ]
            sign = self.handedness() if "torque" in words else 1
            found["_".join(words)] = sign * values / self.unit(COLUMN_DIMENSIONS[kinds[-1]])
        return found

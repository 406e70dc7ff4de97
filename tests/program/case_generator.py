"""Seeded random cases that combine all of Seston's features. Some of them are rightly refused."""

import itertools
import random

import numpy as np
from framed_case import Case, Frame

UNITS = [(1, 1, 1), (0.37, 2.3, 5.1), (1e-7, 1e-9, 1e-18), (40.0, 1e3, 7e4)]


class Dice(random.Random):
    def chance(self, probability):
        return self.random() < probability

    def direction(self):
        vector = np.array([self.gauss(0, 1) for _ in range(3)])
        return vector / np.linalg.norm(vector)

    def log_uniform(self, low, high):
        return low * (high / low) ** self.random()


def random_frame(seed):
    """Random units and a random origin."""
    dice = Dice(f"frame {seed}")
    return Frame(dice.choice(UNITS), tuple(dice.choice([0, 0, -7.3, 1000.25]) for _ in range(3)))


def random_case(seed, is_listed=False, has_morse_and_dihedrals=False):
    """With `is_listed`, the case has no noise and lists all that Seston would place at random."""
    generator = Generator(seed, is_listed)
    if has_morse_and_dihedrals:
        generator.add_morse_and_dihedrals()
    return generator.case


class Generator:
    """Draws in units in which a cell, a bead's diameter and its mass are about 1."""

    def __init__(self, seed, is_listed):
        self.dice = dice = Dice(seed)
        self.is_listed = is_listed
        self.case = Case()
        self.tables = self.case.tables
        self.taken = []  # centres and radii that listed particles keep away from
        self.beads = []  # the types, but for that of spheres
        self.has_fluid = dice.chance(0.85)
        self.mode = dice.choice(["open", "shear", "shear", "walls", "walls", "solids", "solids"])
        self.add_box()
        if self.has_fluid:
            self.add_fluid()
            self.add_faces()
        if self.mode == "shear":
            rate = dice.choice([-1, 1]) * dice.choice([0, 0.05, 4 / self.size[1], 6 / self.size[1]])
            self.tables["shear"] = {"rate": rate, "developed": dice.chance(0.6)}
        for number in range(dice.choice([1, 1, 2, 3]) if self.mode == "solids" else 0):
            self.add_solid(f"s{number}")
        self.add_particles()
        self.add_pairs()
        self.add_output()

    def add_box(self):
        dice = self.dice
        size = np.array([dice.choice([8, 9, 11, 12, 13, 16, 17, 20]) for _ in range(3)])
        if dice.chance(0.3):
            size[dice.randrange(3)] = dice.choice([24, 32, 37])
        if dice.chance(0.15):
            size[dice.choice([0, 2])] = dice.choice([4, 5, 6])
        if self.mode == "shear":
            size[:2] = np.maximum(size[:2], [12, 16])
        self.size, self.periodic = size, np.full(3, True)
        if self.mode == "walls" or (self.mode == "solids" and dice.chance(0.5)):
            self.periodic[dice.sample(range(3), dice.choice([1, 1, 2, 3]))] = False
        self.tables["run"] = {
            "dt": dice.choice([0.004, 0.008]),
            "steps": dice.choice([23, 40, 61, 97, 150, 290]),
            "kT": 0 if self.is_listed else dice.choice([0, 1e-9, 1, 1, 1]),
            "seed": dice.randrange(2**40),
        }
        self.tables["box"] = {"size": size, "origin": [0, 0, 0], "periodic": self.periodic}

    def add_fluid(self):
        dice = self.dice
        fluid = self.tables["fluid"] = {"density": dice.choice([0.85, 2.0])}
        fluid |= {"spacing": 1} if dice.chance(0.5) else {"cells": self.size}
        substeps = dice.choice([1, 1, 1, 1, 2, 3, 7])
        if substeps > 1:
            fluid["substeps"] = substeps
            self.tables["run"]["dt"] /= 1 + substeps // 3
        # From where the collision is stabilized up to the limit, in lattice units.
        fluid["kinematic_viscosity"] = dice.log_uniform(0.002, dice.choice([0.2, 9])) / (
            self.tables["run"]["dt"] * substeps
        )
        options = {
            "stencil": [2, 3, 4],
            "precision": ["mixed", "single", "double"],
            "collision": ["trt", "trt", "regularized"],
        }
        fluid |= {key: dice.choice(values) for key, values in options.items() if dice.chance(0.4)}
        if dice.chance(0.35):
            fluid["force_density"] = dice.direction() * 0.3
        if self.mode == "open" and dice.chance(0.3):
            fluid["initial_velocity"] = dice.direction() * dice.choice([3, 10])
        if dice.chance(0.1):
            fluid["bulk_viscosity"] = 10

    def add_faces(self):
        dice = self.dice
        for axis in np.flatnonzero(~self.periodic):
            kind = dice.choice([None, None, "slide", "inlet", "pressures"])
            one, other = (f"faces.{'xyz'[axis]}_{end}" for end in dice.sample(["low", "high"], 2))
            speed = dice.choice([-0.8, 0.8])
            if kind == "slide":
                self.tables[one] = {"velocity": np.eye(3)[(axis + 1) % 3] * speed}
            elif kind == "inlet":
                self.tables[one] = {"velocity": np.eye(3)[axis] * speed}
                self.tables[other] = {"pressure": 0}
            elif kind == "pressures":
                self.tables[one], self.tables[other] = {"pressure": 3}, {"pressure": 0}

    def point(self):
        """Often on the planes where ranks meet."""
        uniform, choice = self.dice.uniform, self.dice.choice
        return np.array([choice([uniform(0, n), uniform(0, n), n / 2, 0]) for n in self.size])

    def add_solid(self, name):
        dice, size = self.dice, self.size
        centre, radius = self.point(), dice.uniform(1.2, max(1.3, min(size) / 4))
        shapes = ["sphere", "spheres", "cylinder", "box", "plate", "stl", "voxels"]
        shapes += ["pipe"] * int(name == "s0" and min(size) >= 8) + ["pack"] * (not self.is_listed)
        shape = dice.choice(shapes)
        longest = np.eye(3)[np.argmax(size)]
        solid = {"shape": shape, "center": centre, "radius": radius}
        is_compact = shape in ("sphere", "box", "stl")
        if shape == "sphere" and self.has_fluid and dice.chance(0.5):
            solid["angular_velocity"] = dice.direction() * 0.3
        elif shape == "spheres":
            solid = {"shape": shape, "radius": 1.3, "centers": [self.point() for _ in range(4)]}
        elif shape == "pack":
            solid = {"shape": "spheres", "radius": 1.5, "porosity": 0.9, "seed": dice.randrange(99)}
        elif shape in ("cylinder", "pipe"):
            solid |= {"shape": "cylinder", "axis": longest}
            if shape == "pipe":
                solid |= {"center": size / 2, "radius": min(size) / 2 - 0.3, "invert": True}
            elif is_compact := dice.chance(0.5):
                solid |= {"axis": dice.direction(), "length": 3 * radius}
            if self.has_fluid and dice.chance(0.4):
                solid["angular_velocity"] = solid["axis"] * 0.1
        elif shape in ("box", "plate"):
            half = np.full(3, radius) if shape == "box" else size / 3.1
            if shape == "plate":
                half[dice.randrange(3)] = 0.05
            solid = {"shape": "box", "low": centre - half, "high": centre + half}
        elif shape == "stl":
            corners = np.linalg.qr([dice.direction() for _ in range(3)])[0] * 1.4 * radius
            signs = np.array(list(itertools.product([-1, 1], repeat=3)))
            self.case.meshes[f"{name}.stl"] = signs[:, :, None] * corners
            solid = {"shape": shape, "file": f"{name}.stl", "scale": 1, "translate": centre}
        elif shape == "voxels":
            counts = [dice.choice([n, max(2, n // 2), n + 3]) for n in size]
            voxels = self.case.images[f"{name}.raw"] = np.zeros(counts, np.uint8)
            for _ in range(3):
                voxels[tuple(slice(k, k + 3) for k in map(dice.randrange, counts))] = 1
            voxels[-1, -1, -1] = 0
            solid = {"shape": shape, "file": f"{name}.raw", "dimensions": counts, "origin": [0] * 3}
        self.tables[f"solids.{name}"] = solid
        self.taken.append((centre, 1.9 * radius if is_compact else np.inf))

    def is_free(self, point, radius):
        def distance(centre):
            way = point - centre
            return np.linalg.norm(way - self.periodic * self.size * np.round(way / self.size))

        is_inside = self.periodic | ((radius < point) & (point < self.size - radius))
        return is_inside.all() and all(distance(c) > radius + r for c, r in self.taken)

    def places(self, count, radius):
        """Up to so many free ones."""
        found = []
        for _ in range(20 * count):
            if len(found) < count and self.is_free(point := self.point(), radius):
                self.taken.append((point, radius))
                found.append(point)
        return found

    def region(self):
        if self.mode == "solids" or not self.dice.chance(0.35):
            return {}
        size = np.minimum(self.size, 6.0)
        low = np.array([self.dice.choice([0, self.dice.uniform(0, n)]) for n in self.size - size])
        return {"region": [low + 1e-3, low + size - 1e-3]}

    def add_type(self, name, **keys):
        if self.has_fluid and self.dice.chance(0.3):
            keys["radius"] = self.dice.choice([0.1, 0.3, 0.6])
        else:
            keys["friction"] = self.dice.choice([0, 1, 20, 20, 150, 1000])
        self.tables[f"types.{name}"] = keys
        self.beads.append(name)
        return keys

    def drive(self, centre, strength):
        """A type's force, trap or oscillation."""
        dice = self.dice
        centre = centre + 0.01 * self.is_listed  # half a box away, rounding would pick the image
        trap = {"trap_stiffness": np.array([1, 0, 0.5]) * strength, "trap_center": centre}
        return dice.choice(
            [
                {"force": dice.direction() * 5 * strength},
                {"oscillating_force": dice.direction() * 9 * strength, "oscillation_period": 0.13},
                trap,
                trap | {"trap_velocity": dice.direction()},
            ]
        )

    def bond(self):
        if self.dice.chance(0.4):
            return {"potential": "harmonic", "k": 100, "length": 1}
        bond = {"potential": "kremer-grest", "k": 30, "r_max": 1.5, "epsilon": 1, "sigma": 1}
        return bond | ({"keep_pair": True} if self.dice.chance(0.3) else {})

    def angle(self):
        harmonic = {"potential": "harmonic", "k": 10, "angle": self.dice.choice([180, 120])}
        return self.dice.choice([harmonic, {"potential": "cosine", "k": 3}])

    def add_particles(self):
        kinds = {
            self.add_spheres: 0.45 * (self.has_fluid and min(self.size) >= 9),
            self.add_molecules: 0.6 if self.is_listed else 0.3,
            self.add_probes: 0.35,
            self.add_swimmers: 0.3 * (min(self.size) >= 8),
            self.add_chains: 0.4 * (not self.is_listed),
            self.add_gas: 0.3 * (not self.is_listed),
        }
        for add, probability in kinds.items():
            if self.dice.chance(probability):
                add()
        if not self.beads and not self.has_fluid:
            self.add_probes() if self.is_listed else self.add_gas()

    def add_spheres(self):
        dice = self.dice
        radius = dice.choice([2.01, 2.4, 3.0])
        spheres = {"kind": "spheres", "type": "colloid", "radius": radius}
        if not self.is_listed and dice.chance(0.5):
            fitting = np.prod(self.size - 2 * ~self.periodic) / (4.19 * radius**3)
            is_dense = self.mode != "solids" and fitting < 150 and dice.chance(0.3)
            spheres["count"] = round(0.35 * fitting) if is_dense else dice.choice([1, 2, 3])
            self.taken += [(self.point(), np.inf)] * int(is_dense)
        elif positions := self.places(dice.choice([1, 2, 3]), radius + 0.05):
            spheres["positions"] = positions
        else:
            return
        for key in ("force", "torque"):
            if dice.chance(0.4):
                spheres[key] = dice.direction() * dice.choice([30, 300])
        if dice.chance(0.2):
            spheres["mass"] = dice.choice([0.1, 100])
        is_driven = "positions" in spheres and dice.chance(0.4)
        self.tables["types.colloid"] = self.drive(spheres["positions"][0], 10) if is_driven else {}
        self.tables["particles.colloids"] = spheres

    def add_molecules(self):
        dice, molecules = self.dice, self.case.molecules
        ids = dice.sample(range(1, dice.choice([200, 10**6, 2**40])), 40)
        is_rigid = dice.chance(0.5)
        has_bonds = not is_rigid or dice.chance(0.5)
        has_angles = has_bonds and dice.chance(0.6)
        for molecule in range(1, dice.choice([2, 4, 9])):
            length = dice.choice([1, 2, 3, 4]) if min(self.size) > 8 else 2
            for centre in self.places(1, length / 2 + 0.6):
                along, own = dice.direction(), [ids.pop() for _ in range(length)]
                for k, atom in enumerate(own):
                    offset = along * 0.97 * (k - (length - 1) / 2)
                    offset += dice.direction() * 0.05 * (molecule % 2)
                    molecules.atoms.append((atom, molecule, 1 + k % 2, centre + offset))
                molecules.bonds += list(itertools.pairwise(own)) * has_bonds
                molecules.angles += list(zip(own, own[1:], own[2:], strict=False)) * has_angles
        if not molecules.atoms:
            return
        self.add_type("1", mass=1, force=dice.direction() * dice.choice([0, 4]))
        self.add_type("2", mass=2)
        self.tables |= {"bonds.1": self.bond(), "angles.1": self.angle()}
        self.tables["particles.file"] = {"kind": "lammps", "file": "atoms.data", "rigid": is_rigid}

    def add_probes(self):
        dice = self.dice
        if not (positions := self.places(dice.choice([1, 2, 5]), 0.7)):
            return
        keys = {"fixed": True} if dice.chance(0.3) else self.drive(positions[0], 1)
        self.add_type("probe", mass=dice.choice([1, 30]), **keys)
        self.tables["particles.probes"] = {"kind": "list", "type": "probe", "positions": positions}

    def add_swimmers(self):
        dice = self.dice
        source = {"kind": "random", "count": dice.choice([1, 5, 30]), **self.region()}
        if self.is_listed:
            if not (positions := self.places(dice.choice([1, 5]), 0.7)):
                return
            headings = [dice.direction() for _ in positions]
            source = {"kind": "list", "positions": positions, "orientations": headings}
        keys = self.add_type("swimmer", mass=1, thrust=dice.choice([5, 30]))
        if self.has_fluid:
            keys["dipole_length"] = dice.choice([-1.5, 0.7, 1.0, 2.0])
        if not self.is_listed and dice.chance(0.5):
            keys["rotational_diffusion"] = 0.5
        self.tables["particles.swimmers"] = source | {"type": "swimmer"}

    def add_chains(self):
        dice = self.dice
        self.add_type("bead", mass=1)
        self.tables["bonds.backbone"] = self.bond()
        chains = {"kind": "chains", "type": "bead", "bond": "backbone", **self.region()}
        chains |= {"count": dice.choice([1, 2, 4]), "length": dice.choice([2, 7, 15])}
        if "region" not in chains and dice.chance(0.3):
            chains["count"] = max(1, int(np.prod(self.size) * 0.2 / chains["length"]))
        if dice.chance(0.4):
            self.tables["angles.bend"] = self.angle()
            chains["angle"] = "bend"
        self.tables["particles.chains"] = chains

    def add_gas(self):
        dice = self.dice
        force = dice.direction() * dice.choice([0, 0, 4])
        self.add_type("ion", mass=dice.choice([0.7, 3]), force=force)
        gas = {"kind": "random", "type": "ion", "count": dice.choice([1, 3, 20, 40])}
        self.tables["particles.ions"] = gas | self.region()

    def add_pairs(self):
        dice = self.dice
        cutoff = min(2.5, min(self.size) / 2 - 0.1)
        core = {"epsilon": 1, "sigma": 1}
        distances = np.linspace(0, 1.4, 12)
        potentials = {
            "wca": core,
            "lj": core | {"cutoff": cutoff},
            "yukawa": core | {"cutoff": cutoff, "prefactor": 2, "screening_length": 1},
            "table": {"distances": distances, "energies": 12 * (1 - distances / 1.4) ** 2},
        }
        types = self.beads + ["colloid"] * ("types.colloid" in self.tables)
        for one, other in itertools.combinations_with_replacement(types, 2):
            if dice.chance(0.5 if other == "colloid" else 0.85):
                kind = dice.choice(["wca", "wca", *potentials])
                pair = {"types": [one, other], "potential": kind, **potentials[kind]}
                self.tables[f"pairs.{one}_{other}"] = pair

    def add_morse_and_dihedrals(self):
        """Changes the finished case, so that a seed gives the same case without them."""
        dice, tables, molecules = self.dice, self.tables, self.case.molecules
        # A dihedral's force diverges where three beads line up, so its angles are stiff and bent.
        bent = {"potential": "harmonic", "k": 60, "angle": 110}
        twist = {"potential": "periodic", "k": 1, "multiplicity": dice.choice([1, 2, 3])}
        twist["phase"] = dice.choice([0, 180, 50])
        if not self.is_listed and min(self.size) >= 8:
            if "particles.chains" not in tables:
                self.add_chains()
            tables["particles.chains"] |= {"angle": "bend", "dihedral": "twist"}
            tables |= {"angles.bend": bent, "dihedrals.twist": twist}

        positions = {atom[0]: atom[-1] for atom in molecules.atoms}
        for (a, b, c), (*middle, d) in itertools.pairwise(molecules.angles):
            if middle == [b, c]:
                molecules.dihedrals.append((a, b, c, d))
                tables |= {"angles.1": bent, "dihedrals.1": twist}
                for end in (a, d):
                    across = np.cross(positions[c] - positions[b], dice.direction())
                    positions[end] += 0.4 * across / np.linalg.norm(across)

        morse = {"potential": "morse", "epsilon": 1, "alpha": 5, "r_min": 1.1, "cutoff": 1.9}
        if not any(table.get("keep_pair") for table in tables.values()):
            for name in [name for name in tables if name.startswith("pairs.") and dice.chance(0.5)]:
                tables[name] = {"types": tables[name]["types"], **morse}

    def add_output(self):
        dice = self.dice
        names = ["log", "trajectory", "bodies"]
        names += [name for name in ("correlations", "profile") if dice.chance(0.5)]
        output = {f"{name}_every": dice.choice([1, 3, 7, 10, 20]) for name in names}
        output["fields_every"] = dice.choice([9, 20, 31])
        output["checkpoint_every"] = dice.choice([0, 0, 0, 29])
        output |= {"pressure": dice.chance(0.6), "chain_sizes": dice.chance(0.5)}
        if "profile" in names:
            output |= {"profile_axis": dice.choice("xyz"), "averages_from": dice.choice([0, 5])}
            output |= {"profile_bins": dice.choice([1, 7, 100])} if dice.chance(0.5) else {}
        if dice.chance(0.3):
            output["fields_stride"] = dice.choice([2, 3, 50])
        if dice.chance(0.2):
            axis = dice.randrange(3)
            output[f"fields_slice_{'xyz'[axis]}"] = dice.uniform(0, self.size[axis])
        self.tables["output"] = {"log_every": 5, "pressure": True} if self.is_listed else output

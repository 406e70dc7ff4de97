#include "src/bench/cases.hpp"

namespace seston::bench {
namespace {

const std::string run = R"(
run = {dt = 0.01, steps = 1000, kT = 1.0}
)";

const std::string fluid = R"(
fluid = {spacing = 1.0, density = 0.85, kinematic_viscosity = 3.0, stencil = 2}
)";

const std::string beads = R"(
types.bead.friction = 20.0
pairs.repulsion = {types = ["bead", "bead"], potential = "wca", epsilon = 1.0, sigma = 1.0}
)";

const std::string chains = beads + R"(
bonds.backbone = {potential = "kremer-grest", k = 30.0, r_max = 1.5, epsilon = 1.0, sigma = 1.0}
particles.polymer = {kind = "chains", type = "bead", bond = "backbone", count = 1, length = 100}
)";

const std::string spheres = R"(
types.shell = {}
pairs.contact = {types = ["shell", "shell"], potential = "wca", epsilon = 1.0, sigma = 1.0}
particles.colloids = {kind = "spheres", type = "shell", radius = 11.0, count = 480, beads = 3600}
)";

std::string cube(const std::string& edge) {
  return "box.size=[" + edge + "," + edge + "," + edge + "]";
}
std::string chain_count(const std::string& count) { return "particles.polymer.count=" + count; }

}  // namespace

std::span<const Benchmark> benchmarks() {
  const std::string solution = run + fluid + chains;
  static const std::vector<Benchmark> all{
      {"fluid", "thermal fluid, 512^3 nodes", run + fluid, {cube("512")}},
      {"fluid-256", "the same at 256^3", run + fluid, {cube("256")}},
      {"fluid-odd", "at 300 x 210 x 170", run + fluid, {"box.size=[300,210,170]"}},
      {"fluid-flat", "at 1000 x 250 x 64", run + fluid, {"box.size=[1000,250,64]"}},
      {"fluid-single",
       "at 512^3 in single precision",
       run + fluid,
       {cube("512"), "fluid.precision=single"}},
      {"fluid-trt",
       "at 512^3 with the TRT collision",
       run + fluid,
       {cube("512"), "fluid.collision=trt"}},
      {"slit",
       "at 512^3, driven between two closed faces",
       run + fluid,
       {cube("512"), "box.periodic=[true,true,false]", "fluid.force_density=[1e-4,0,0]"}},
      {"porous",
       "at 512^3, driven through random spheres at porosity 0.4",
       run + fluid,
       {cube("512"), "fluid.force_density=[1e-2,0,0]",
        R"(solids.pack={shape="spheres", porosity=0.4, radius=12})"}},
      {"solution-128",
       "2,000 chains of 100 in 128^3 nodes",
       solution,
       {cube("128"), chain_count("2000")}},
      {"solution-256", "16,000 chains in 256^3", solution, {cube("256"), chain_count("16000")}},
      {"solution-512", "128,000 chains in 512^3", solution, {cube("512"), chain_count("128000")}},
      {"three-point",
       "solution-256 with the default stencil",
       solution,
       {cube("256"), chain_count("16000"), "fluid.stencil=3"}},
      {"clump",
       "solution-256 with all chains in an eighth of the box",
       solution,
       {cube("256"), chain_count("16000"), "particles.polymer.region=[[0,0,0],[128,128,128]]"}},
      {"shear",
       "solution-256 in Lees-Edwards shear",
       solution,
       {cube("256"), chain_count("16000"), "shear={rate=0.005, developed=true}"}},
      {"spheres",
       "480 rigid spheres of 3,600 beads in 280 x 280 x 100 nodes",
       run + fluid + spheres,
       {"box.size=[280,280,100]", "fluid.stencil=3"}},
      {"dilute",
       "10,000 beads in 128^3 nodes",
       run + fluid + beads,
       {cube("128"), R"(particles.beads={kind="random", type="bead", count=10000})"}},
      {"chain", "one chain of 100 in 32^3 nodes", solution, {cube("32")}},
      {"melt",
       "20,480 chains of 100 at density 0.844, no fluid",
       run + chains,
       {cube("134.368"), chain_count("20480"), "types.bead.friction=0.5"}},
      {"melt-small",
       "the same with 320 chains",
       run + chains,
       {cube("33.592"), chain_count("320"), "types.bead.friction=0.5"}},
  };
  return all;
}

}  // namespace seston::bench

// Pushes a fluid with a body force, through the library, and prints how fast it then flows.
#include <iostream>
#include <seston/simulation.hpp>

int main() {
  const seston::MpiSession mpi;
  seston::Simulation simulation(seston::parse_case(R"(
    run = { dt = 0.5, steps = 40 }
    box = { size = [16, 12, 10] }
    fluid = { spacing = 1, density = 2, kinematic_viscosity = 0.2, force_density = [1e-3, 0, 0] }
  )"));
  const double before = simulation.observe().flow.x;
  simulation.advance(40);
  const double after = simulation.observe().flow.x;
  if (mpi.rank() == 0) std::cout << "gained " << after - before << '\n';
}

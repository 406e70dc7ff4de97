#include "kernels/cpu/cores.hpp"

#include <omp.h>

#include <vector>

namespace seston::cpu {

cpu_set_t usable_cores() {
  cpu_set_t cores;
  sched_getaffinity(0, sizeof(cores), &cores);
  for (int place = 0; place < omp_get_num_places(); ++place) {
    std::vector<int> ids(omp_get_place_num_procs(place));
    omp_get_place_proc_ids(place, ids.data());
    for (const int id : ids) CPU_SET(id, &cores);
  }
  return cores;
}

void unbind_threads() {
  if (omp_get_proc_bind() == omp_proc_bind_false) return;
  const cpu_set_t cores = usable_cores();
#pragma omp parallel
  sched_setaffinity(0, sizeof(cores), &cores);
}

}  // namespace seston::cpu

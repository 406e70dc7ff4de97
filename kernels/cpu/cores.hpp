// The cores on which the threads of the CPU back end run.
#pragma once

#include <sched.h>

namespace seston::cpu {

/// The cores that this process was started on. Under OMP_PROC_BIND or OMP_PLACES, the main thread's
/// own mask has only the first place of these.
cpu_set_t usable_cores();

/// Undoes OMP_PROC_BIND, and lets each thread run on any of the usable cores.
void unbind_threads();

}  // namespace seston::cpu

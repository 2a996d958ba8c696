// With OMP_PROC_BIND set, the OpenMP runtime binds the main thread to one CPU as it loads, and
// every search would then see a machine of one core. So the affinity mask is saved before any
// shared library starts, and put back after them all.
#include <sched.h>

namespace seize::cli {
namespace {

cpu_set_t launch_affinity;

void save_affinity(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  sched_getaffinity(0, sizeof launch_affinity, &launch_affinity);
}

[[gnu::used, gnu::section(".preinit_array")]] const auto before_libraries = save_affinity;

[[gnu::constructor]] void restore_affinity() {
  if (CPU_COUNT(&launch_affinity) > 0)
    sched_setaffinity(0, sizeof launch_affinity, &launch_affinity);
}

}  // namespace
}  // namespace seize::cli

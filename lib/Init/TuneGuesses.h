#ifndef CLCHECK_INIT_TUNEGUESSES_H
#define CLCHECK_INIT_TUNEGUESSES_H

#include "Init/Setup.h"
#include "Project/ProjectIndex.h"
#include <chrono>

namespace clcheck {

/// Changes the numbers that are guessed to those under which the kernels have
/// the fewest faults. It starts no trial after the time is up. OnChange hears
/// of each step, as one trial may take much longer than the rest.
void tuneGuesses(const ProjectIndex &Project, llvm::StringRef Root,
                 llvm::MutableArrayRef<Setup> All, std::chrono::seconds Time,
                 llvm::function_ref<void()> OnChange);

} // namespace clcheck

#endif

#ifndef CLCHECK_LINT_RECORDEDLAUNCHES_H
#define CLCHECK_LINT_RECORDEDLAUNCHES_H

#include "Core/LaunchFacts.h"
#include "Core/Recording.h"
#include "Frontend/IR/LoweredProgram.h"

namespace clcheck {

/// Hands Visit the facts of each different launch that was recorded of a
/// kernel, or of a sample if there are too many. Meanwhile, the arguments of
/// Body that were null or shared a buffer are replaced accordingly. Returns how
/// many there are.
size_t forEachLaunch(llvm::Function &Body, llvm::ArrayRef<Variable> Parameters,
                     const RecordedProgram &Recorded,
                     llvm::function_ref<void(const LaunchFacts &)> Visit);

/// Of one kernel.
inline constexpr size_t MostLaunches = 64;

} // namespace clcheck

#endif

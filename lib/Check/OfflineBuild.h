#ifndef CLCHECK_CHECK_OFFLINEBUILD_H
#define CLCHECK_CHECK_OFFLINEBUILD_H

#include "Check/Run.h"
#include "Project/ResultCache.h"

namespace clcheck {

/// Compiles each of Programs for its Target, and adds that build to the result
/// of its lint. A program with no Target gets the one that suits its profile.
/// Cache may be null. False if the user interrupts.
bool buildOffline(llvm::ArrayRef<Program> Programs,
                  llvm::MutableArrayRef<CheckedProgram> Results,
                  const RunSettings &Settings, ResultCache *Cache);

} // namespace clcheck

#endif

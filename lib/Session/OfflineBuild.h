#ifndef CLCHECK_SESSION_OFFLINEBUILD_H
#define CLCHECK_SESSION_OFFLINEBUILD_H

#include "Session/ResultCache.h"
#include "Session/Run.h"

namespace clcheck {

/// Compiles each of Programs for its Target, and adds that build to the result
/// of its lint. A program with no Target gets the one that suits its profile.
/// Cache may be null. False if the user interrupts.
bool buildOffline(llvm::MutableArrayRef<CheckedProgram> Programs,
                  const RunSettings &Settings, ResultCache *Cache);

} // namespace clcheck

#endif

#ifndef CLCHECK_FRONTEND_DIAGNOSTICARGUMENTS_H
#define CLCHECK_FRONTEND_DIAGNOSTICARGUMENTS_H

// A diagnostic's ID and arguments say what its message says, in a form that
// does not change with Clang's wording.

#include "clang/AST/Type.h"
#include "clang/Basic/Diagnostic.h"

namespace clcheck {

/// Empty unless that argument is a string.
inline llvm::StringRef stringArgument(const clang::Diagnostic &Info,
                                      unsigned Index) {
  if (Index >= Info.getNumArgs())
    return "";
  if (Info.getArgKind(Index) == clang::DiagnosticsEngine::ak_std_string)
    return Info.getArgStdStr(Index);
  return Info.getArgKind(Index) == clang::DiagnosticsEngine::ak_c_string
             ? Info.getArgCStr(Index)
             : "";
}

inline bool hasTypeArgument(const clang::Diagnostic &Info,
                            llvm::function_ref<bool(clang::QualType)> Matches) {
  for (unsigned Index = 0; Index < Info.getNumArgs(); ++Index)
    if (Info.getArgKind(Index) == clang::DiagnosticsEngine::ak_qualtype &&
        Matches(clang::QualType::getFromOpaquePtr(
            // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stores it so.
            reinterpret_cast<void *>(Info.getRawArg(Index)))))
      return true;
  return false;
}

} // namespace clcheck

#endif

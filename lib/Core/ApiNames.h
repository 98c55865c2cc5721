#ifndef CLCHECK_CORE_APINAMES_H
#define CLCHECK_CORE_APINAMES_H

#include "llvm/ADT/StringRef.h"

namespace clcheck {

/// Whether the ICD loader has a function of this name.
bool isApiFunction(llvm::StringRef Name);

/// Whether source text names one, or a class of opencl.hpp.
bool mentionsApi(llvm::StringRef Text);

} // namespace clcheck

#endif

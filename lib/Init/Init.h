#ifndef CLCHECK_INIT_INIT_H
#define CLCHECK_INIT_INIT_H

#include "Init/Setup.h"
#include "llvm/Support/Error.h"

namespace clcheck {

/// Writes a configuration for the kernel files below Root, and returns what to
/// tell the user. It fails if there is one already, or no such file.
llvm::Expected<std::string>
initialize(const std::string &Root, unsigned Jobs,
           llvm::function_ref<void(size_t Done, size_t All)> OnProgress);

} // namespace clcheck

#endif

#ifndef CLCHECK_TOOLS_COMPILE_H
#define CLCHECK_TOOLS_COMPILE_H

#include "Options.h"

namespace clcheck {

/// Ends 'clcheck compile' after a check that passed.
llvm::Error writeProduct(const Options &Given, const Report &Outcome);

} // namespace clcheck

#endif

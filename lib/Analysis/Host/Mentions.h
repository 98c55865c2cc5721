#ifndef CLCHECK_ANALYSIS_HOST_MENTIONS_H
#define CLCHECK_ANALYSIS_HOST_MENTIONS_H

#include "Analysis/Host/HostFunction.h"

namespace clcheck {

/// What the code around Name does with the variable or field. Whatever is not
/// understood exposes it.
Mention classifyMention(const clang::Expr &Name, const HostFunction &In);

} // namespace clcheck

#endif

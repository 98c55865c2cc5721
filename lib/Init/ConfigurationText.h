#ifndef CLCHECK_INIT_CONFIGURATIONTEXT_H
#define CLCHECK_INIT_CONFIGURATIONTEXT_H

#include "Init/Setup.h"

namespace clcheck {

/// The text of a .clcheck.yaml in Root. The setups of one file are adjacent.
std::string configurationText(llvm::ArrayRef<Setup> All, llvm::StringRef Root);

} // namespace clcheck

#endif

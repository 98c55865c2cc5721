#ifndef CLCHECK_CHECK_INPUTS_H
#define CLCHECK_CHECK_INPUTS_H

#include "Core/Program.h"
#include "llvm/ADT/ArrayRef.h"

namespace clcheck {

/// Makes a copy of Template for each named file, for "-", and for each kernel
/// file below a named folder. What cannot be read is added to Troubles.
std::vector<Program> readInputs(llvm::ArrayRef<std::string> Names,
                                const Program &Template,
                                std::vector<std::string> &Troubles);

} // namespace clcheck

#endif

#ifndef CLCHECK_FRONTEND_IR_EXPOSEFIELDS_H
#define CLCHECK_FRONTEND_IR_EXPOSEFIELDS_H

#include "Frontend/IR/LoweredProgram.h"

namespace clcheck {

/// Makes the integer fields of a flattened kernel's by-value structs into
/// arguments of their own, so that "shape.w" is to every analysis what "w" is.
/// They follow the declared ones, in the function that is returned and in
/// Parameters. Kernel loses its body to that function.
llvm::Function &exposeFields(llvm::Function &Kernel,
                             std::vector<Variable> &Parameters);

} // namespace clcheck

#endif

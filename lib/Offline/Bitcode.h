#ifndef CLCHECK_OFFLINE_BITCODE_H
#define CLCHECK_OFFLINE_BITCODE_H

#include "llvm/ADT/StringRef.h"

namespace clcheck {

// Carried in the program; see lib/Offline/CMakeLists.txt.
llvm::StringRef amdLibclc();
llvm::StringRef amdBuiltins();
llvm::StringRef rocmOpenCl();
llvm::StringRef rocmKernelLibrary();
llvm::StringRef rocmMath();
llvm::StringRef nvidiaLibclc();
llvm::StringRef nvidiaBuiltins();
llvm::StringRef spirVBuiltins();

} // namespace clcheck

#endif

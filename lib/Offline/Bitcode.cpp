#include "Offline/Bitcode.h"

namespace clcheck {

// Megabytes are too many for an initialiser, so the assembler reads them.
#define CLCHECK_CARRY(Name, Path)                                              \
  asm(".pushsection .rodata\n.balign 16\n" #Name "Begin:\n.incbin \"" Path     \
      "\"\n" #Name "End:\n.popsection");                                       \
  extern "C" const char Name##Begin[], Name##End[];                            \
  llvm::StringRef Name() {                                                     \
    return {Name##Begin, size_t(Name##End - Name##Begin)};                     \
  }

CLCHECK_CARRY(amdLibclc, CLCHECK_LIBCLC "/amdgcn-amd-amdhsa.bc")
CLCHECK_CARRY(amdBuiltins, CLCHECK_BUILTINS "/amdgcn-amd-amdhsa.bc")
CLCHECK_CARRY(rocmOpenCl, CLCHECK_ROCM "/opencl.bc")
CLCHECK_CARRY(rocmKernelLibrary, CLCHECK_ROCM "/ockl.bc")
CLCHECK_CARRY(rocmMath, CLCHECK_ROCM "/ocml.bc")
// libclc's "nvidiacl" flavour needs CUDA's libdevice for sqrt, rsqrt, log,
// sinpi and isinf. This one has its own, and lacks only what Builtins/ has.
CLCHECK_CARRY(nvidiaLibclc, CLCHECK_LIBCLC "/nvptx64--.bc")
CLCHECK_CARRY(nvidiaBuiltins, CLCHECK_BUILTINS "/nvptx64-nvidia-nvcl.bc")
CLCHECK_CARRY(spirVBuiltins, CLCHECK_BUILTINS "/spirv64.bc")

} // namespace clcheck

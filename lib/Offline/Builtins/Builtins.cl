// What libclc and the SPIR-V back end lack or get wrong. It is compiled once for
// each family of targets.

#define BUILTIN __attribute__((overloadable, always_inline))

#ifdef __SPIRV__
#include "SpirV.clh"
#else
#include "WorkItems.clh"
#endif

#ifdef __NVPTX__
#include "NvidiaImages.clh"
#endif

#ifndef __AMDGCN__
#include "Atomics.clh"
#endif

#ifndef CLCHECK_ANALYSIS_FACTS_BUFFERUSE_H
#define CLCHECK_ANALYSIS_FACTS_BUFFERUSE_H

#include "Analysis/Host/Signature.h"

namespace llvm {
class Argument;
} // namespace llvm

namespace clcheck {

class KernelFacts;

/// Leaves out accesses that may be to another object, and those that an
/// argument can switch off: the host may pass a stand-in for a buffer that it
/// does not use.
BufferUse useOf(const llvm::Argument &Buffer, const KernelFacts &Kernel);

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_FACTS_BUFFERUSE_H
#define CLCHECK_ANALYSIS_FACTS_BUFFERUSE_H

#include "Core/Finding.h"

namespace llvm {
class Argument;
} // namespace llvm

namespace clcheck {

class KernelFacts;

/// The first places at which a kernel reads and writes a buffer.
struct BufferUse {
  std::optional<Location> Read, Written;
};

/// Leaves out accesses that may be to another object, and those that an
/// argument can switch off: the host may pass a stand-in for a buffer that it
/// does not use.
BufferUse useOf(const llvm::Argument &Buffer, const KernelFacts &Kernel);

} // namespace clcheck

#endif

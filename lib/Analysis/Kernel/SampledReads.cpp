#include "Analysis/Kernel/SampledReads.h"

using namespace llvm;

namespace clcheck {

// As Clang's opencl-c-base.h defines the CLK_ constants.
static constexpr uint64_t NormalizedBit = 1;
static constexpr uint64_t AddressingBits = 0xE;
static constexpr uint64_t AddressRepeat = 6;
static constexpr uint64_t LinearBit = 0x20;

std::vector<SampledRead> findSampledReads(const KernelModel &Model) {
  std::vector<SampledRead> Reads;
  for (Block Next : Model.Flow.blocks()) {
    for (const Instruction &Step : *Next) {
      const auto *Call = dyn_cast<CallBase>(&Step);
      if (!Call || Call->arg_size() < 3 ||
          builtinOf(*Call).Kind != CallKind::ImageRead)
        continue;
      const auto *Sampler = dyn_cast<CallBase>(Call->getArgOperand(1));
      if (!Sampler ||
          builtinOf(*Sampler).Name != "__translate_sampler_initializer" ||
          !isa<ConstantInt>(Sampler->getArgOperand(0)))
        continue;
      uint64_t Bits =
          cast<ConstantInt>(Sampler->getArgOperand(0))->getZExtValue();
      Reads.push_back({Call, Call->getArgOperand(0),
                       Call->getArgOperand(2)->getType()->isIntOrIntVectorTy(),
                       Call->getType()->isIntOrIntVectorTy(),
                       (Bits & NormalizedBit) != 0, (Bits & LinearBit) != 0,
                       (Bits & AddressingBits) >= AddressRepeat});
    }
  }
  return Reads;
}

} // namespace clcheck

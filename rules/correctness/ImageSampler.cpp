#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Kernel/SampledReads.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include <set>

using namespace llvm;

namespace clcheck {
namespace {

/// A read whose result the specification leaves undefined for its sampler.
class ImageSampler final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const Narrator &Words = Kernel.narrator();
    auto Warn = [&](const SampledRead &Read, StringRef Text) -> Finding & {
      Finding &Found =
          Report.warn(Words.call(Words.locate(*Read.Call)).At, "'{0}' {1}",
                      builtinOf(*Read.Call).Name, Text);
      Words.noteCallers(Found, *Read.Call);
      return Found;
    };
    // A stencil repeats one mistake in each of its reads.
    std::set<std::pair<const Value *, StringRef>> Reported;
    DenseMap<const Value *, SampledRead> FirstOfImage;
    for (const SampledRead &Read : findSampledReads(Kernel.model())) {
      if (StringRef Problem = problemOf(Read); !Problem.empty()) {
        if (Reported.emplace(Read.Image, Problem).second)
          Warn(Read, Problem);
        continue;
      }
      const SampledRead &First =
          FirstOfImage.try_emplace(Read.Image, Read).first->second;
      if (First.IsNormalized != Read.IsNormalized &&
          Reported.emplace(Read.Image, "").second)
        Warn(Read, "mixes normalized and unnormalized coordinates on one "
                   "image, which is undefined within a kernel")
            .note(Words.call(Words.locate(*First.Call)).At,
                  "this read uses CLK_NORMALIZED_COORDS_{0}",
                  First.IsNormalized ? "TRUE" : "FALSE");
    }
  }

private:
  static StringRef problemOf(const SampledRead &Read) {
    if (Read.IsLinear && Read.ReturnsIntegers)
      return "is undefined with CLK_FILTER_LINEAR; use CLK_FILTER_NEAREST";
    if (Read.IsLinear && Read.HasIntegerCoordinates)
      return "is undefined with integer coordinates and CLK_FILTER_LINEAR; use "
             "CLK_FILTER_NEAREST, or float coordinates";
    if (Read.IsNormalized && Read.HasIntegerCoordinates)
      return "is undefined with integer coordinates and "
             "CLK_NORMALIZED_COORDS_TRUE; use CLK_NORMALIZED_COORDS_FALSE, or "
             "float coordinates";
    if (Read.Repeats && !Read.IsNormalized)
      return "is undefined with a repeating address mode and unnormalized "
             "coordinates; use CLK_ADDRESS_CLAMP_TO_EDGE, or normalized ones";
    return "";
  }
};

const RegisterRule<ImageSampler>
    Entry("image-sampler", RuleGroup::Correctness,
          "an image read that is undefined with its sampler");

} // namespace
} // namespace clcheck

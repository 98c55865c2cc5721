#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"

using namespace clang;

namespace clcheck {
namespace {

/// A buffer with any part written stays quiet, and so does a read that the
/// kernel's own writes may precede.
class HostUnwrittenBuffer final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    llvm::DenseSet<const Stmt *> Reported;
    auto Warn = [&](const Site &At, const Stmt &Made,
                    const std::string &Message) -> Finding & {
      Finding &Found = Report.warn(Host.locate(*At.Node), "{0}", Message);
      return Host.noteCallers(Found, At)
          .note(Host.locate(Made),
                "it is created here, with undefined contents")
          .anchor();
    };
    for (const HostLaunch &Launch : Host.trace().Launches) {
      ArrayRef<const KernelSignature *> Kernels = Launch.Kernel->Kernels;
      for (auto [Index, Given] : llvm::enumerate(Launch.Arguments)) {
        if (!Given.IsUnwritten ||
            llvm::any_of(Kernels,
                         [&](const KernelSignature *Kernel) {
                           return Index >= Kernel->Parameters.size() ||
                                  !Kernel->Parameters[Index].Use.Input;
                         }) ||
            !Reported.insert(Given.Memory->Made.Node).second)
          continue;
        const KernelParameter &Wanted = Kernels.front()->Parameters[Index];
        Warn(Launch.At, *Given.Memory->Made.Node,
             takes(Kernels.front()->Name, Wanted.Name))
            .note(*Wanted.Use.Input, "the kernel reads it here");
      }
    }
    for (const Misuse &Next : Host.trace().Misuses)
      if (Next.Is == Misuse::Kind::Unwritten &&
          Reported.insert(Next.Cause).second)
        Warn(Next.At, *Next.Cause,
             "this reads " + Next.Subject + " that nothing has written");
  }

  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelDescription &Described = Kernel.model().Kernel;
    for (const llvm::Argument &Passed : Described.Body.args()) {
      const std::string &Name = Described.parameter(Passed).Name;
      if (!Described.Facts.Unwritten.contains(Name))
        continue;
      if (std::optional<Location> At = useOf(Passed, Kernel).Input)
        Report.warn(*At, "{0}", takes(Described.Body.getName(), Name));
    }
  }

private:
  static std::string takes(StringRef Kernel, StringRef Parameter) {
    return llvm::formatv(
        "kernel '{0}' takes values from '{1}', which nothing has written",
        Kernel, Parameter);
  }
};

const RegisterRule<HostUnwrittenBuffer>
    Entry("host-unwritten-buffer", RuleGroup::Host,
          "values that are taken from a buffer that nothing has written");

} // namespace
} // namespace clcheck

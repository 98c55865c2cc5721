#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Host/LaunchSamples.h"
#include "Core/Rule.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;

namespace clcheck {
namespace {

using llvm::formatv;

/// Each is empty where it is unknown.
using Sizes = std::vector<std::optional<uint64_t>>;

class HostLaunchSize final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    llvm::DenseSet<const Stmt *> Reported;
    for (const HostLaunch &Launch : Host.trace().Launches)
      if (!Reported.contains(Launch.At.Node) &&
          (checkRange(Launch, Host, Report) ||
           checkContract(Launch, Host, Report)))
        Reported.insert(Launch.At.Node);
  }

  /// An assumption on something that was not recorded stays quiet.
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelDescription &Described = Kernel.model().Kernel;
    for (const FactExpression &Condition : Described.Facts.brokenPromises())
      Report
          .warn(Described.At, "a launch of '{0}' breaks its assumption {1}",
                Described.Body.getName(), Condition.text())
          .note(Described.At, "it was recorded with {0}",
                Described.Facts.valuesIn(Condition));
    for (const RecordedLaunch &Launch : Described.Refused) {
      // That one is a matter for host-kernel-arg.
      if (StringRef(Launch.Refusal).starts_with("CL_INVALID_KERNEL_ARGS"))
        continue;
      Finding &Found =
          Report
              .warn(Described.At,
                    "the driver refused a launch of '{0}' with {1}",
                    Launch.Kernel, Launch.Refusal)
              .note(Described.At, "it was recorded with {0}", rangeOf(Launch));
      if (std::string Why =
              whyUneven({Launch.Global.begin(), Launch.Global.end()},
                        {Launch.Local.begin(), Launch.Local.end()});
          !Why.empty())
        Found.note(Described.At, "{0}", Why);
    }
  }

private:
  static std::string rangeOf(const RecordedLaunch &Launch) {
    std::string Text =
        formatv("global size {0:$[,]}", llvm::iterator_range(Launch.Global));
    if (!Launch.Local.empty())
      Text += formatv(" and local size {0:$[,]}",
                      llvm::iterator_range(Launch.Local));
    return Text;
  }

  static Sizes constantsIn(ArrayRef<const Term *> List) {
    Sizes Known;
    for (const Term *Size : List)
      Known.emplace_back(integerIn(Size));
    return Known;
  }

  static std::string whyUneven(const Sizes &Global, const Sizes &Local) {
    for (auto [Whole, Part] : llvm::zip(Global, Local))
      if (Whole && Part.value_or(0) && *Whole % *Part)
        return formatv(
            "the global size {0} is not a multiple of the local size {1}",
            *Whole, *Part);
    return "";
  }

  /// A program that is built as OpenCL C 2.0 or later may have a smaller last
  /// group.
  static bool mayBeUneven(const ApiObject &Kernel, const HostFacts &Host) {
    auto IsLater = [](StringRef Options) {
      return Options.contains("-cl-std") && !Options.contains("-cl-std=CL1") &&
             !Options.contains("-cl-uniform-work-group-size");
    };
    if (Kernel.Source.Options)
      return IsLater(*Kernel.Source.Options);
    return llvm::any_of(Host.literals(), [&](const StringLiteral *Text) {
      return IsLater(Text->getString());
    });
  }

  static std::string whyNotRequired(const HostLaunch &Launch, Sizes Local) {
    if (Local.empty() || Launch.Kernel->Kernels.empty())
      return "";
    Local.resize(3, 1);
    for (const KernelSignature *Kernel : Launch.Kernel->Kernels)
      if (!Kernel->RequiredGroup ||
          llvm::equal(Local, *Kernel->RequiredGroup,
                      [](auto Given, uint64_t Wanted) {
                        return Given.value_or(Wanted) == Wanted;
                      }))
        return "";
    std::vector<std::string> Given;
    for (std::optional<uint64_t> Side : Local)
      Given.push_back(Side ? std::to_string(*Side) : "?");
    const KernelSignature &Kernel = *Launch.Kernel->Kernels.front();
    return formatv(
        "kernel '{0}' requires the local size {1}, and gets {2:$[,]}",
        Kernel.Name, formatExtent(*Kernel.RequiredGroup, 3),
        llvm::iterator_range(Given));
  }

  static std::string whyRefused(const HostLaunch &Launch,
                                const HostFacts &Host) {
    if (Launch.BadDimensions)
      return formatv("it has {0} dimensions, and not 1, 2 or 3",
                     *Launch.BadDimensions);
    Sizes Local = constantsIn(Launch.Local);
    if (llvm::is_contained(Local, 0))
      return "a local size is 0; pass NULL to leave the choice to the driver";
    if (std::string Why = whyNotRequired(Launch, Local); !Why.empty())
      return Why;
    return mayBeUneven(*Launch.Kernel, Host)
               ? ""
               : whyUneven(constantsIn(Launch.Global), Local);
  }

  static bool checkRange(const HostLaunch &Launch, const HostFacts &Host,
                         Reporter &Report) {
    // Some CPU drivers take more, but no GPU does.
    constexpr uint64_t LargestGroup = 1024;
    uint64_t Items = 1;
    for (std::optional<uint64_t> Side : constantsIn(Launch.Local))
      Items = llvm::SaturatingMultiply(Items, Side.value_or(1));
    std::string Message = whyRefused(Launch, Host);
    if (Launch.ShortList)
      Message = formatv("this launch has {0} dimensions, but one of its lists "
                        "of sizes has only {1}",
                        Launch.Global.size(), Launch.ShortList);
    else if (!Message.empty())
      Message = "the driver must refuse this launch: " + Message;
    else if (Items > LargestGroup)
      Message = formatv(
          "this launch has groups of {0} work-items, and GPUs take at most {1}",
          Items, LargestGroup);
    else
      return false;
    Host.noteCallers(Report.warn(Host.locate(*Launch.At.Node), "{0}", Message),
                     Launch.At);
    return true;
  }

  static bool checkContract(const HostLaunch &Launch, const HostFacts &Host,
                            Reporter &Report) {
    constexpr size_t MostFaults = 3;
    auto [Sample, Faults] = outcomeOf(Launch, Host);
    if (Faults.empty())
      return false;
    const KernelSignature &Kernel = *Launch.Kernel->Kernels.front();
    Location At = Host.locate(*Launch.At.Node);
    Finding &Found = Report.warn(At, "this launch of '{0}' {1}", Kernel.Name,
                                 Faults.front().Effect);
    Host.noteCallers(Found, Launch.At);
    if (Sample.IsExample)
      Found.note(At, "for example{0}, it has {1}",
                 Sample.Values.empty() ? "" : " with " + Sample.Values,
                 rangeOf(Sample.Launch));
    else
      Found.note(At, "it has {0}", rangeOf(Sample.Launch));
    llvm::StringSet<> Told;
    for (const LaunchFault &Fault : Faults) {
      if (Told.size() == MostFaults ||
          !Told.insert(Fault.Parameter.empty() ? Fault.Effect : Fault.Parameter)
               .second)
        continue;
      Found.note(Fault.At, "{0}", Fault.Detail);
      for (auto [Wanted, Given, Passed] : llvm::zip(
               Kernel.Parameters, Launch.Arguments, Sample.Launch.Arguments))
        if (Wanted.Name == Fault.Parameter && Given.Memory && Passed.Bytes)
          Found.note(Host.locate(*Given.Memory->Made.Node),
                     "the buffer for '{0}' is created here, with {1} bytes",
                     Wanted.Name, Passed.Bytes);
    }
    return true;
  }
};

const RegisterRule<HostLaunchSize>
    Entry("host-launch-size", RuleGroup::Host,
          "a launch that is refused, or that breaks what its kernel needs");

} // namespace
} // namespace clcheck

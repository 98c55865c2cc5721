#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace clcheck {
namespace {

class HostKernelArg final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const Binding &Bound : Host.trace().Bindings)
      report(Bound.At, *Bound.Kernel, Host, Report,
             [&](const KernelSignature &Kernel) {
               return faultOf(Bound, Kernel, Host);
             });
    for (const HostLaunch &Launch : Host.trace().Launches)
      report(Launch.At, *Launch.Kernel, Host, Report,
             [&](const KernelSignature &Kernel) {
               return faultOf(Launch, Kernel);
             });
    for (const UnknownKernel &Asked : Host.trace().UnknownKernels)
      checkName(Asked, Host, Report);
  }

  /// A recording has the flags that a buffer really had.
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    const KernelDescription &Described = Kernel.model().Kernel;
    for (const llvm::Argument &Passed : Described.Body.args()) {
      const std::string &Name = Described.parameter(Passed).Name;
      bool IsReadOnly = Described.Facts.ReadOnly.contains(Name);
      if (!IsReadOnly && !Described.Facts.WriteOnly.contains(Name))
        continue;
      BufferUse Use = useOf(Passed, Kernel);
      if (const std::optional<Location> &At =
              IsReadOnly ? Use.Written : Use.Read)
        Report.warn(*At, "{0}", againstFlags(Name, IsReadOnly));
    }
    for (const auto &[Source, Target] : Described.Facts.SharedImages)
      Report.warn(Described.At, "{0}", sharedImage(Source, Target));
    for (const RecordedLaunch &Launch : Described.Refused)
      if (StringRef(Launch.Refusal).starts_with("CL_INVALID_KERNEL_ARGS"))
        Report.warn(Described.At,
                    "the driver refused a launch of '{0}', since an argument "
                    "was not set",
                    Launch.Kernel);
  }

private:
  /// Judge gives the message, and the place in the kernel that it speaks of.
  static void report(
      const Site &At, const ApiObject &Handle, const HostFacts &Host,
      Reporter &Report,
      llvm::function_ref<std::optional<Note>(const KernelSignature &)> Judge) {
    if (Handle.Kernels.empty() ||
        !llvm::all_of(llvm::make_pointee_range(Handle.Kernels), Judge))
      return;
    Note Fault = *Judge(*Handle.Kernels.front());
    Finding &Found =
        Report.warn(Host.locate(*At.Node), "{0}", Fault.Message)
            .note(Fault.At, "in kernel '{0}'", Handle.Kernels.front()->Name);
    Host.noteCallers(Found, At);
  }

  static void checkName(const UnknownKernel &Asked, const HostFacts &Host,
                        Reporter &Report) {
    std::vector<const KernelSignature *> Others =
        Host.Kernels->findInstead(Asked.Source, Asked.Name);
    if (Others.empty())
      return;
    const KernelSignature *Nearest = *llvm::min_element(
        Others, [&](const KernelSignature *Left, const KernelSignature *Right) {
          return StringRef(Left->Name).edit_distance(Asked.Name) <
                 StringRef(Right->Name).edit_distance(Asked.Name);
        });
    Finding &Found =
        Report
            .warn(Host.locate(*Asked.At.Node),
                  "the program has no kernel named '{0}'", Asked.Name)
            .note(Nearest->At, "did you mean '{0}'?", Nearest->Name);
    Host.noteCallers(Found, Asked.At);
  }

  static std::string sharedImage(StringRef Source, StringRef Target) {
    return llvm::formatv("one image is both the source '{0}' and the target "
                         "'{1}', so what is read is undefined",
                         Source, Target);
  }

  static std::optional<Note> faultOf(const HostLaunch &Launch,
                                     const KernelSignature &Kernel) {
    for (auto [Index, Wanted] : llvm::enumerate(Kernel.Parameters)) {
      const HostLaunch::Argument &Given = Launch.Arguments[Index];
      if (Given.Is == KernelArgument::Kind::Unset)
        return Note{
            Wanted.At,
            llvm::formatv("argument {0}, '{1}', is not set before this launch",
                          Index, Wanted.Name)};
      for (auto [Source, Other] :
           llvm::zip(Kernel.Parameters, Launch.Arguments))
        if (Wanted.IsWriteOnlyImage && Source.IsReadOnlyImage && Given.Memory &&
            Given.Memory == Other.Memory)
          return Note{Wanted.At, sharedImage(Source.Name, Wanted.Name)};
    }
    return std::nullopt;
  }

  static std::string againstFlags(StringRef Name, bool IsReadOnly) {
    return llvm::formatv(
        "the kernel {0} '{1}', but its buffer was created with {2}",
        IsReadOnly ? "writes" : "reads", Name,
        IsReadOnly ? "CL_MEM_READ_ONLY" : "CL_MEM_WRITE_ONLY");
  }

  /// What is wrong with the size or the kind of the value; empty if nothing is.
  static std::string misfit(const Binding &Bound, const KernelParameter &Wanted,
                            const HostFacts &Host) {
    using Kind = KernelParameter::Kind;
    QualType Given = Bound.Type;
    std::optional<int64_t> Size = integerIn(Bound.Given.Bytes);
    bool IsNull = Bound.Given.Is == KernelArgument::Kind::Local;
    bool IsHandle = !handleKindOf(Given).empty();
    if (Wanted.Is == Kind::Local)
      return !Given.isNull()
                 ? "is local memory, which takes a size and no value"
                 : "";
    if (Wanted.Is == Kind::Value) {
      if (IsHandle || IsNull)
        return "is a value, but is given " +
               std::string(IsHandle ? "a handle" : "none");
      if (Size && Wanted.Holds && Wanted.Holds->Size &&
          uint64_t(*Size) != Wanted.Holds->Size)
        return llvm::formatv("has type '{0}', of {1}, but is given {2}",
                             Wanted.Holds->Name,
                             counted(Wanted.Holds->Size, "byte"), *Size);
      return "";
    }
    int64_t HandleSize = Host.context()
                             .getTypeSizeInChars(Host.context().VoidPtrTy)
                             .getQuantity();
    if (Size && *Size != HandleSize)
      return llvm::formatv("takes a handle of {0} bytes, but is given {1}",
                           HandleSize, *Size);
    // Handles are also kept in void pointers, integers and wrappers.
    if (!Given.isNull() && (Given->isRealFloatingType() ||
                            (Given->isPointerType() &&
                             (Given->getPointeeType()->isArithmeticType() ||
                              !handleKindOf(Given->getPointeeType()).empty()))))
      return llvm::formatv("takes a handle, but is given type '{0}'",
                           Given.getAsString());
    return "";
  }

  static std::optional<Note> faultOf(const Binding &Bound,
                                     const KernelSignature &Kernel,
                                     const HostFacts &Host) {
    if (Bound.Index >= Kernel.Parameters.size())
      return Note{
          Kernel.At,
          llvm::formatv("there is no argument {0}; the kernel has {1}",
                        Bound.Index,
                        counted(Kernel.Parameters.size(), "parameter"))};
    const KernelParameter &Wanted = Kernel.Parameters[Bound.Index];
    if (std::string Fault = misfit(Bound, Wanted, Host); !Fault.empty())
      return Note{Wanted.At, llvm::formatv("argument {0}, '{1}', {2}",
                                           Bound.Index, Wanted.Name, Fault)};
    int64_t Flags = Bound.Given.Memory ? Bound.Given.Memory->Flags : 0;
    if ((Flags & MemReadOnly) && Wanted.Use.Written)
      return Note{*Wanted.Use.Written,
                  againstFlags(Wanted.Name, /*IsReadOnly=*/true)};
    if ((Flags & MemWriteOnly) && Wanted.Use.Read)
      return Note{*Wanted.Use.Read,
                  againstFlags(Wanted.Name, /*IsReadOnly=*/false)};
    return std::nullopt;
  }
};

const RegisterRule<HostKernelArg>
    Entry("host-kernel-arg", RuleGroup::Host,
          "a kernel's name or arguments that do not fit the kernel");

} // namespace
} // namespace clcheck

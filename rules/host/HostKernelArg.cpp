#include "Analysis/Facts/BufferUse.h"
#include "Analysis/Facts/KernelFacts.h"
#include "Analysis/Host/Bindings.h"
#include "Core/Rule.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace clcheck {
namespace {

constexpr int64_t MemWriteOnly = 2;
constexpr int64_t MemReadOnly = 4;

class HostKernelArg final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const Binding &Bound : bindingsIn(Host)) {
      auto Judge = [&](const KernelSignature &Kernel) {
        return faultOf(Bound, Kernel, Host);
      };
      if (!llvm::all_of(Bound.Kernels, Judge))
        continue;
      Note Fault = *Judge(Bound.Kernels.front());
      Report.warn(Host.locate(*Bound.Call->Node), "{0}", Fault.Message)
          .note(Fault.At, "in kernel '{0}'", Bound.Kernels.front().Name);
    }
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
  }

private:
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
    QualType Given = Bound.Value ? Bound.Value->getType() : QualType();
    bool IsHandle = !handleKindOf(Given).empty();
    if (Wanted.Is == Kind::Local)
      return Bound.Value ? "is local memory, which takes a size and no value"
                         : "";
    if (Wanted.Is == Kind::Value) {
      if (IsHandle || Bound.IsNull)
        return "is a value, but is given " +
               std::string(IsHandle ? "a handle" : "none");
      if (Bound.Size && Wanted.Holds && Wanted.Holds->Size &&
          uint64_t(*Bound.Size) != Wanted.Holds->Size)
        return llvm::formatv("has type '{0}', of {1}, but is given {2}",
                             Wanted.Holds->Name,
                             counted(Wanted.Holds->Size, "byte"), *Bound.Size);
      return "";
    }
    int64_t HandleSize = Host.context()
                             .getTypeSizeInChars(Host.context().VoidPtrTy)
                             .getQuantity();
    if (Bound.Size && *Bound.Size != HandleSize)
      return llvm::formatv("takes a handle of {0} bytes, but is given {1}",
                           HandleSize, *Bound.Size);
    // Handles are also kept in void pointers, integers and wrappers.
    if (Bound.Value && (Given->isRealFloatingType() ||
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
    int64_t Flags = Bound.Buffer
                        ? Host.constantOf(Bound.Buffer->typed("cl_mem_flags"),
                                          Bound.Buffer->In)
                              .value_or(0)
                        : 0;
    if ((Flags & MemReadOnly) && Wanted.Written)
      return Note{*Wanted.Written,
                  againstFlags(Wanted.Name, /*IsReadOnly=*/true)};
    if ((Flags & MemWriteOnly) && Wanted.Read)
      return Note{*Wanted.Read,
                  againstFlags(Wanted.Name, /*IsReadOnly=*/false)};
    return std::nullopt;
  }
};

const RegisterRule<HostKernelArg>
    Entry("host-kernel-arg", RuleGroup::Host,
          "an argument's index, size or buffer flags against the kernel's");

} // namespace
} // namespace clcheck

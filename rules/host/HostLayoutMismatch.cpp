#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"

using namespace clang;
using llvm::formatv;

namespace clcheck {
namespace {

using Kind = Layout::Kind;

/// To view a buffer as another type is common. So only types that are evidently
/// meant to be the same are compared.
class HostLayoutMismatch final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const Binding &Bound : Host.trace().Bindings) {
      const ApiObject *Buffer = Bound.Given.Memory;
      if (Finding *Found = check(*Bound.At.Node, *Bound.Kernel, Bound.Index,
                                 Buffer ? Buffer->Element : Bound.Type, Buffer,
                                 Host, Report)) {
        if (Buffer)
          Found->note(Host.locate(*Buffer->Made.Node),
                      "the buffer is made for it here");
        Host.noteCallers(*Found, Bound.At);
      }
    }
    for (const HostLaunch &Launch : Host.trace().Launches)
      for (auto [Index, Given] : llvm::enumerate(Launch.Arguments)) {
        // The type that a buffer is made for has been judged where it is bound.
        QualType Element = Given.Filled.Element;
        if (Element.isNull() || (!Given.Memory->Element.isNull() &&
                                 ASTContext::hasSameUnqualifiedType(
                                     Element, Given.Memory->Element)))
          continue;
        // What a kernel only overwrites is left from an earlier use.
        if (llvm::any_of(Launch.Kernel->Kernels,
                         [&](const KernelSignature *Kernel) {
                           return Index < Kernel->Parameters.size() &&
                                  Kernel->Parameters[Index].Use.Written &&
                                  !Kernel->Parameters[Index].Use.Read;
                         }))
          continue;
        if (Finding *Found =
                check(*Given.Filled.Node, *Launch.Kernel, Index, Element,
                      /*IsBuffer=*/true, Host, Report))
          Found->note(Host.locate(*Launch.At.Node),
                      "the kernel gets the buffer here");
      }
  }

private:
  static Finding *check(const Stmt &At, const ApiObject &Handle, uint64_t Index,
                        QualType Type, bool IsBuffer, const HostFacts &Host,
                        Reporter &Report) {
    if (Type.isNull())
      return nullptr;
    Layout Ours = layoutOf(Type, Host.context());
    auto Judge = [&](const KernelSignature *Kernel) {
      return Index < Kernel->Parameters.size()
                 ? faultOf(Ours, Kernel->Parameters[Index], IsBuffer)
                 : "";
    };
    if (llvm::any_of(Handle.Kernels,
                     [&](const auto *Kernel) { return Judge(Kernel).empty(); }))
      return nullptr;
    const KernelSignature &Kernel = *Handle.Kernels.front();
    const KernelParameter &Wanted = Kernel.Parameters[Index];
    Finding &Found = Report.warn(
        Host.locate(At), "'{0}' is not laid out like the kernel's '{1}': {2}",
        Ours.Name, Wanted.Holds->Name, Judge(&Kernel));
    if (Ours.At.Line)
      Found.note(Ours.At, "the host's type is defined here");
    return &Found.note(Wanted.At, "'{0}' of kernel '{1}'", Wanted.Name,
                       Kernel.Name);
  }

  static std::string faultOf(const Layout &Ours, const KernelParameter &Wanted,
                             bool IsBuffer) {
    if (!Wanted.Holds)
      return "";
    if (IsBuffer)
      return Wanted.Is == KernelParameter::Kind::Buffer
                 ? elementDifference(Ours, *Wanted.Holds)
                 : "";
    // Another size is the business of host-kernel-arg.
    if (Wanted.Is != KernelParameter::Kind::Value ||
        Ours.Size != Wanted.Holds->Size)
      return "";
    if (Ours.Is != Wanted.Holds->Is && isScalar(Ours) &&
        isScalar(*Wanted.Holds))
      return "one is an integer, and its bits are not converted";
    return difference(Ours, *Wanted.Holds);
  }

  /// Unsigned integers are how kernels and hosts view raw bits, such as floats
  /// that are sorted or words that are hashed.
  static std::string elementDifference(const Layout &Ours,
                                       const Layout &Theirs) {
    if (Ours.IsBoolean || Theirs.IsBoolean)
      return Ours.Is == Kind::Integer && Theirs.Is == Kind::Integer
                 ? sizes(Ours, Theirs)
                 : "";
    if (!isScalar(Ours) || !isScalar(Theirs) ||
        std::min(Ours.Size, Theirs.Size) < 4)
      return difference(Ours, Theirs);
    // A kernel may update floats through integer atomics.
    if (Ours.Is != Theirs.Is)
      return Ours.IsSigned ? "one is an integer, and its bits are not converted"
                           : "";
    return Ours.Is == Kind::Floating || Ours.IsSigned || Theirs.IsSigned ||
                   Ours.Name == "size_t"
               ? sizes(Ours, Theirs)
               : "";
  }

  static bool isScalar(const Layout &Type) {
    return Type.Is == Kind::Integer || Type.Is == Kind::Floating;
  }

  /// How many scalars of this size it is made of; 0 if it has anything else.
  static uint64_t scalarsIn(const Layout &Type, uint64_t Size) {
    if (isScalar(Type))
      return Type.Size == Size;
    uint64_t Count = 0;
    for (const Layout &Part : Type.Parts) {
      if (!scalarsIn(Part, Size))
        return 0;
      Count += scalarsIn(Part, Size);
    }
    return Count * std::max<uint64_t>(Type.Count, 1);
  }

  static std::string sizes(const Layout &Ours, const Layout &Theirs) {
    return Ours.Size == Theirs.Size
               ? ""
               : formatv("{0} has {1} bytes on the host, and {2} on the device",
                         Ours.Field.empty() ? "it" : "'" + Ours.Field + "'",
                         Ours.Size, Theirs.Size)
                     .str();
  }

  static std::string structDifference(const Layout &Ours,
                                      const Layout &Theirs) {
    // Hosts spell padding out, so fields are paired by name.
    size_t Paired = 0;
    std::string First;
    for (const Layout &Field : Theirs.Parts) {
      auto Twin = llvm::find_if(Ours.Parts, [&](const Layout &Next) {
        return Next.Field == Field.Field;
      });
      if (Twin == Ours.Parts.end())
        continue;
      ++Paired;
      if (First.empty() && Twin->Offset != Field.Offset)
        First = formatv(
            "'{0}' is at byte {1} on the host, and at {2} on the device",
            Field.Field, Twin->Offset, Field.Offset);
      if (First.empty() && isScalar(Field) && isScalar(*Twin))
        First = sizes(*Twin, Field);
    }
    if (Paired < Theirs.Parts.size() && Ours.Name != Theirs.Name &&
        Ours.Parts.size() != Theirs.Parts.size())
      return "";
    return First.empty() ? sizes(Ours, Theirs) : First;
  }

  static std::string difference(const Layout &Ours, const Layout &Theirs) {
    if (Ours.Is == Kind::Struct && Theirs.Is == Kind::Struct)
      return structDifference(Ours, Theirs);
    if (Theirs.Is == Kind::Vector && Theirs.Count == 3 &&
        scalarsIn(Ours, Theirs.Parts[0].Size) == 3)
      return sizes(Ours, Theirs);
    const Layout &Lane = Theirs.Is == Kind::Vector ? Theirs.Parts[0] : Theirs;
    // A host has no type for half, but would not use another floating one.
    return Ours.Is == Kind::Floating && Lane.Is == Kind::Floating
               ? sizes(Ours, Lane)
               : "";
  }
};

const RegisterRule<HostLayoutMismatch>
    Entry("host-layout-mismatch", RuleGroup::Host,
          "a type of the host that is laid out unlike the kernel's");

} // namespace
} // namespace clcheck

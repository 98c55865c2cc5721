#include "Analysis/Host/Bindings.h"
#include "Core/Rule.h"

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
    for (const Binding &Bound : bindingsIn(Host)) {
      QualType Type = Bound.Buffer  ? elementTypeOf(*Bound.Buffer, Host)
                      : Bound.Value ? Bound.Value->getType()
                                    : QualType();
      if (Type.isNull())
        continue;
      Layout Ours = layoutOf(Type, Host.context());
      auto Judge = [&](const KernelSignature &Kernel) {
        return faultOf(Bound, Ours, Kernel);
      };
      if (llvm::any_of(Bound.Kernels, [&](const auto &Kernel) {
            return Judge(Kernel).empty();
          }))
        continue;
      const KernelSignature &Kernel = Bound.Kernels.front();
      const KernelParameter &Wanted = Kernel.Parameters[Bound.Index];
      Finding &Found =
          Report.warn(Host.locate(*Bound.Call->Node),
                      "'{0}' is not laid out like the kernel's '{1}': {2}",
                      Ours.Name, Wanted.Holds->Name, Judge(Kernel));
      if (Ours.At.Line)
        Found.note(Ours.At, "the host's type is defined here");
      if (Bound.Buffer)
        Found.note(Host.locate(*Bound.Buffer->Node),
                   "the buffer is made for it here");
      Found.note(Wanted.At, "'{0}' of kernel '{1}'", Wanted.Name, Kernel.Name);
    }
  }

private:
  static std::string faultOf(const Binding &Bound, const Layout &Ours,
                             const KernelSignature &Kernel) {
    if (Bound.Index >= Kernel.Parameters.size())
      return "";
    const KernelParameter &Wanted = Kernel.Parameters[Bound.Index];
    if (!Wanted.Holds)
      return "";
    if (Bound.Buffer)
      return Wanted.Is == KernelParameter::Kind::Buffer
                 ? difference(Ours, *Wanted.Holds)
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

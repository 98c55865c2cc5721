#include "Analysis/Host/InfoTypes.h"
#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace clcheck {
namespace {

class HostInfoType final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    const ASTContext &Context = Host.context();
    auto SizeOf = [&](QualType Type) -> uint64_t {
      return Context.getTypeSizeInChars(Type).getQuantity();
    };
    for (const InfoQuery &Query : Host.trace().Queries) {
      const InfoType *Wanted = infoTypeOf(Query.Name);
      // Bytes, a struct or a union may be room for any result.
      QualType Into = Context.getBaseElementType(Query.Into);
      if (!Wanted || !Into->isArithmeticType() || Into->isIncompleteType() ||
          (Into->isCharType() && Query.Bytes != 1))
        continue;
      uint64_t Bytes = Wanted->bytesOn(SizeOf(Context.getSizeType()));
      std::string Effect = effectOf(Query, *Wanted, Bytes, Into, SizeOf(Into));
      if (Effect.empty())
        continue;
      Finding &Found = Report.warn(
          Host.locate(*Query.At.Node),
          "{0} is {1} '{2}', but is read into '{3}': {4}", Wanted->Name,
          Wanted->IsList ? "a list of" : "a", Wanted->Type,
          Into.getUnqualifiedType().getAsString(Context.getPrintingPolicy()),
          Effect);
      Host.noteCallers(Found, Query.At);
    }
  }

private:
  /// Empty if the result arrives.
  static std::string effectOf(const InfoQuery &Query, const InfoType &Wanted,
                              uint64_t Bytes, QualType Into, uint64_t Room) {
    if (Query.Bytes && uint64_t(*Query.Bytes) < Bytes)
      return llvm::formatv("it needs {0} bytes, and the call fails with {1}",
                           Bytes, *Query.Bytes);
    if (Into->isFloatingType())
      return "its bits are not converted";
    if (Room == Bytes)
      return "";
    if (Wanted.IsList)
      return "the elements do not line up";
    if (Room < Bytes)
      return llvm::formatv("{0} bytes are stored in the room of {1}", Bytes,
                           Room);
    // The rest of a variable that was zero is right on a little-endian host.
    return Query.IsZeroed
               ? ""
               : llvm::formatv("{0} of its {1} bytes keep what they held",
                               Room - Bytes, Room)
                     .str();
  }
};

const RegisterRule<HostInfoType>
    Entry("host-info-type", RuleGroup::Host,
          "a clGet*Info result that is read into the wrong type");

} // namespace
} // namespace clcheck

#include "Analysis/Host/HostFacts.h"
#include "Core/Rule.h"

using namespace clang;

namespace clcheck {
namespace {

using Kind = Mention::Kind;

/// A handle counts only if no path at all releases it. One that is lost on the
/// way out of a failure costs little.
class HostHandleLeak final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const HostFunction &Function : Host.functions()) {
      for (const Mention &Made : Function.mentions()) {
        const ApiCall *Maker = makerOf(Made);
        if (!Maker || !Host.isTracked(Made.Of) || !Function.blockOf(*Made.At))
          continue;
        bool Repeats = Function.reaches(*Made.At, *Made.At);
        if (!isLost(Made, Repeats) && !isLostEachRound(Made, Host))
          continue;
        Report.warn(Host.locate(*Maker->Node),
                    "the handle that '{0}' puts in '{1}' is {2}",
                    Maker->Spelling, Made.Of->getName(),
                    Repeats ? "lost each time round the loop"
                            : "never released");
      }
    }
  }

private:
  /// Objects of opencl.hpp release themselves.
  static const ApiCall *makerOf(const Mention &Made) {
    QualType Type = Made.Of->getType();
    if (!Type->isPointerType() || handleKindOf(Type).empty())
      return nullptr;
    if (Made.Does == Kind::Filled)
      return Made.Call->startsWith("clEnqueue") ? Made.Call : nullptr;
    const ApiCall *Call = Made.Does == Kind::Assigned
                              ? Made.In->callAt(bare(Made.Value))
                              : nullptr;
    // "return kernel = clCreateKernel(...)" hands it on.
    const Stmt *Store = Made.At;
    return Call && Call->creates() &&
                   (isa<DeclStmt>(Store) ||
                    !isa_and_present<ReturnStmt, BinaryOperator, CallExpr,
                                     DeclStmt>(Made.In->userOf(Store)))
               ? Call
               : nullptr;
  }

  static bool disposes(const Mention *Next) {
    return Next->Does == Kind::Released || Next->Does == Kind::Read ||
           (Next->Call && Next->Call->Name == "clSetEventCallback");
  }

  static bool isLost(const Mention &Made, bool Repeats) {
    const HostFunction &In = *Made.In;
    std::vector<const Mention *> After =
        In.around(*Made.Of, *Made.At, Direction::Forward);
    if (llvm::any_of(After, disposes))
      return false;
    // A kernel does not keep its arguments alive, so these have to stay.
    if (!Repeats &&
        llvm::any_of(After,
                     [](const Mention *Next) {
                       return Next->Call &&
                              Next->Call->Name == "clSetKernelArg";
                     }) &&
        llvm::none_of(In.calls(), [](const ApiCall &Call) {
          return Call.startsWith("clEnqueueNDRange") ||
                 Call.Name == "clEnqueueTask";
        }))
      return false;
    // The end of the process releases everything.
    return Repeats ||
           (!In.decl().isMain() && In.walk(*Made.At, Direction::Forward,
                                           [](const Stmt &) { return true; }));
  }

  /// An event that a loop overwrites, and of which only the last is released.
  static bool isLostEachRound(const Mention &Made, const HostFacts &Host) {
    const HostFunction &In = *Made.In;
    const Stmt *Loop = Made.At;
    while (isa_and_present<Expr, CompoundStmt, DeclStmt>(Loop))
      Loop = In.parentOf(*Loop);
    return Made.Does == Kind::Filled &&
           isa_and_present<ForStmt, CXXForRangeStmt>(Loop) &&
           In.reaches(*Made.At, *Made.At) &&
           llvm::none_of(Host.mentionsOf(*Made.Of), [&](const Mention *Next) {
             const Stmt *Around = Next->At;
             while (Around && Around != Loop)
               Around = In.parentOf(*Around);
             return disposes(Next) && Around;
           });
  }
};

const RegisterRule<HostHandleLeak>
    Entry("host-handle-leak", RuleGroup::Host,
          "an event, buffer or other handle that is never released");

} // namespace
} // namespace clcheck

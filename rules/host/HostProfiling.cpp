#include "Analysis/Host/HostFacts.h"
#include "Core/Rule.h"

using namespace clang;

namespace clcheck {
namespace {

constexpr int64_t QueueProperties = 0x1093;
constexpr int64_t ProfilingEnable = 2;

/// Either way the query returns CL_PROFILING_INFO_NOT_AVAILABLE.
class HostProfiling final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    llvm::DenseSet<const ApiCall *> Reported;
    for (const ApiCall *Query : Host.calls()) {
      if (Query->Name != "clGetEventProfilingInfo")
        continue;
      const Mention *Filled =
          Host.definitionAt(Query->handle("event"), Query->In);
      const ApiCall *Command = Filled ? Filled->Call : nullptr;
      if (!Command || !Command->startsWith("clEnqueue") ||
          Reported.contains(Command))
        continue;
      const ApiCall *Queue =
          Host.creatorOf(Command->handle("command_queue"), Command->In);
      if (Queue && lacksProfiling(*Queue, Host))
        Report
            .warn(Host.locate(*Query->Node), "this event's queue records no "
                                             "times, so there are none to read")
            .note(Host.locate(*Queue->Node),
                  "create it with CL_QUEUE_PROFILING_ENABLE");
      else if (Host.isTracked(Filled->Of) &&
               !mayComplete(*Command, *Query, Host))
        Report
            .warn(Host.locate(*Query->Node),
                  "this event's times are read before its command is complete")
            .note(Host.locate(*Command->Node),
                  "nothing waits for this command");
      else
        continue;
      Reported.insert(Command);
    }
  }

private:
  static bool lacksProfiling(const ApiCall &Create, const HostFacts &Host) {
    if (const Expr *Flags = Create.typed("cl_command_queue_properties"))
      return !(Host.constantOf(Flags, Create.In).value_or(ProfilingEnable) &
               ProfilingEnable);
    if (Create.Name != "clCreateCommandQueueWithProperties")
      return false;
    const HostFunction *In = Create.In;
    const auto *List =
        dyn_cast<InitListExpr>(Host.originOf(Create.argument(2), In));
    if (!List)
      return Host.isNull(Create.argument(2));
    for (unsigned Index = 0; Index + 1 < List->getNumInits(); Index += 2)
      if (Host.constantOf(List->getInit(Index), In).value_or(QueueProperties) ==
              QueueProperties &&
          (Host.constantOf(List->getInit(Index + 1), In)
               .value_or(ProfilingEnable) &
           ProfilingEnable))
        return false;
    return true;
  }

  static bool mayWait(const ApiCall &Call, const HostFacts &Host) {
    if (const Expr *Blocks = Call.typed("cl_bool"))
      return Host.constantOf(Blocks, Call.In) != 0;
    return llvm::is_contained({"clFinish", "clWaitForEvents", "clGetEventInfo"},
                              Call.Name);
  }

  /// Any function of the user's or of opencl.hpp may wait.
  static bool mayWait(const Stmt &Step, const HostFunction &In,
                      const HostFacts &Host) {
    if (const ApiCall *Call = In.callAt(&Step))
      return mayWait(*Call, Host);
    const auto *Call = dyn_cast<CallExpr>(&Step);
    const Decl *Callee = Call ? Call->getCalleeDecl() : nullptr;
    return Call &&
           (!Callee || Host.isUserCode(*Callee) || isInBindings(*Callee));
  }

  /// The flow has no steps for destructors, and a scope's guard may wait.
  static bool hasGuard(const HostFunction &In, const HostFacts &Host) {
    return llvm::any_of(In.mentions(), [&](const Mention &Next) {
      const CXXRecordDecl *Class = Next.Of->getType()->getAsCXXRecordDecl();
      return !Next.Name && Class && Class->hasDefinition() &&
             Class->hasUserDeclaredDestructor() && Host.isUserCode(*Class);
    });
  }

  static bool mayComplete(const ApiCall &Command, const ApiCall &Query,
                          const HostFacts &Host) {
    const HostFunction &In = *Query.In;
    bool Waits = mayWait(Command, Host) || hasGuard(In, Host) ||
                 !In.reaches(*Command.Node, *Query.Node);
    // A query in a loop of its own polls.
    In.walk(*Query.Node, Direction::Backward, [&](const Stmt &Step) {
      Waits |= &Step == Query.Node ||
               (&Step != Command.Node && mayWait(Step, In, Host) &&
                In.reaches(*Command.Node, Step));
      return &Step != Command.Node && !Waits;
    });
    return Waits;
  }
};

const RegisterRule<HostProfiling>
    Entry("host-profiling", RuleGroup::Host,
          "times read from a queue that records none, or too early");

} // namespace
} // namespace clcheck

#include "Analysis/Host/Trace.h"
#include "Core/Rule.h"
#include <set>

using namespace clang;

namespace clcheck {
namespace {

using Kind = Mention::Kind;

/// Paths that depend on several conditions may never be taken. So a use counts
/// only if the handle is unset on every path to it, or on every path through
/// one branch that leads straight to it.
class HostUnsetHandle final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const HostFunction &Function : Host.functions())
      for (const Mention &Start : Function.mentions())
        if (!Start.Name && !handleKindOf(Start.Of->getType()).empty() &&
            Host.isTracked(Start.Of) &&
            (!Start.Value || Host.isNull(Start.Value)))
          checkVariable(Start, Host, Report);
    // Later uses follow from the first.
    std::set<std::pair<std::string, const Stmt *>> Reported;
    for (const Misuse &Next : Host.trace().Misuses) {
      bool IsReleased = Next.Is == Misuse::Kind::Released;
      if ((!IsReleased && Next.Is != Misuse::Kind::NullHandle) ||
          !Reported.emplace(Next.Subject, Next.Cause).second)
        continue;
      Finding &Found = Report.warn(
          Host.locate(*Next.At.Node), "{0} is used, but {1}", Next.Subject,
          IsReleased ? "has been released"
                     : "is null: nothing has set it by then");
      if (IsReleased)
        Found.note(Host.locate(*Next.Cause),
                   "its last reference is released here");
      Host.noteCallers(Found, Next.At);
    }
  }

private:
  static bool isUnsetAt(const Stmt &Step, const Mention &Start) {
    std::vector<const Mention *> Last =
        Start.In->around(*Start.Of, Step, Direction::Backward);
    llvm::erase_if(Last, [](const Mention *Next) { return !Next->defines(); });
    return Last.size() == 1 && Last.front() == &Start;
  }

  /// Whether the block goes on to its successor without a way to set or stop.
  static bool passes(const CFGBlock &Block, const Mention &Use) {
    for (const CFGElement &Element : Block) {
      std::optional<CFGStmt> Step = Element.getAs<CFGStmt>();
      if (Step && Step->getStmt() == Use.At)
        return true;
      if (Step && (isa<CallExpr>(Step->getStmt()) ||
                   llvm::any_of(Use.In->mentionsAt(*Step->getStmt()),
                                [&](const Mention *Next) {
                                  return Next->Of == Use.Of && Next->defines();
                                })))
        return false;
    }
    return Block.succ_size() == 1;
  }

  /// The loop or 'if' that goes straight to the use when its condition is
  /// false.
  static const Stmt *branchBefore(const Mention &Use, const Mention &Start) {
    const HostFunction &In = *Use.In;
    for (const CFGBlock *Block : *In.flow()) {
      const Stmt *Branch = Block->getTerminatorStmt();
      // A chain of 'else if' may cover every case.
      if (!isa_and_present<ForStmt, CXXForRangeStmt, WhileStmt, IfStmt>(
              Branch) ||
          isa_and_present<IfStmt>(In.parentOf(*Branch)) ||
          Block->succ_size() != 2 || !Block->getLastCondition())
        continue;
      const CFGBlock *Next = *Block->succ_rbegin();
      for (unsigned Left = In.flow()->size();
           Left && Next && Next != In.blockOf(*Use.At) && passes(*Next, Use);
           --Left)
        Next = *Next->succ_begin();
      if (Next && Next == In.blockOf(*Use.At) && passes(*Next, Use) &&
          isUnsetAt(*Block->getLastCondition(), Start))
        return Branch;
    }
    return nullptr;
  }

  static void checkVariable(const Mention &Start, const HostFacts &Host,
                            Reporter &Report) {
    const ValueDecl &Handle = *Start.Of;
    StringRef What = handleKindOf(Handle.getType());
    bool IsNull = Start.Value || Handle.getType()->isRecordType();
    // A null buffer is a valid argument, and a test shows that null is
    // expected.
    if (IsNull && (What == "mem" || What.ends_with("_id") ||
                   Host.ever(Handle, Kind::Tested)))
      return;
    for (const Mention *Use :
         Start.In->around(Handle, *Start.At, Direction::Forward)) {
      // Clean-up code releases whatever there may be, and a list may be empty.
      if ((Use->Does != Kind::Passed && (IsNull || Use->Does != Kind::Read)) ||
          (Use->Call && Use->Call->startsWith("clEnqueue") && What == "event" &&
           !Use->Call->IsCpp &&
           Host.constantOf(Use->Call->argument(Use->Call->Arguments.size() - 3),
                           Use->In)
                   .value_or(0) == 0))
        continue;
      bool IsNeverSet = isUnsetAt(*Use->At, Start);
      const Stmt *Branch =
          IsNeverSet || IsNull ? nullptr : branchBefore(*Use, Start);
      if (!IsNeverSet && !Branch)
        continue;
      Finding &Found = Report.warn(
          Host.locate(*Use->Name), "'{0}' is used, but {1}", Handle.getName(),
          Branch ? "may not have been set" : "was never set");
      if (Branch)
        Found.note(Host.locate(*Branch), "it is not set when {0}",
                   isa<IfStmt>(Branch) ? "this condition is false"
                                       : "this loop runs to its end");
      else if (What == "event")
        Found.note(Host.locate(Handle),
                   "pass '&{0}' to the command that it stands for",
                   Handle.getName());
      return;
    }
  }
};

const RegisterRule<HostUnsetHandle> Entry(
    "host-unset-handle", RuleGroup::Host,
    "an event, kernel or other handle that is used unset or after its release");

} // namespace
} // namespace clcheck

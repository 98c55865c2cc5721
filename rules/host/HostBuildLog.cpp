#include "Analysis/Host/HostFacts.h"
#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace clcheck {
namespace {

constexpr int64_t ProgramBuildLog = 0x1183;

class HostBuildLog final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    bool ReadsLog = catchesBuildError(Host);
    for (const ApiCall *Call : Host.calls()) {
      if (!mayReadLog(*Call, Host))
        continue;
      ReadsLog = true;
      checkBuffer(*Call, Host, Report);
    }
    for (const ApiCall *Call : Host.calls())
      if (!ReadsLog && Call->Name == "clBuildProgram" &&
          !leavesLogToOthers(*Call, Host))
        Report
            .warn(Host.locate(*Call->Node),
                  "the build log is never read, so nobody will learn why '{0}' "
                  "fails",
                  Call->Spelling)
            .note(Host.locate(*Call->Node),
                  "ask {0} for CL_PROGRAM_BUILD_LOG, and print it",
                  Call->IsCpp ? "getBuildInfo" : "clGetProgramBuildInfo");
  }

private:
  static bool mayReadLog(const ApiCall &Call, const HostFacts &Host) {
    return Call.Name == "clGetProgramBuildInfo" &&
           Host.constantOf(Call.typed("cl_program_build_info"), Call.In)
                   .value_or(ProgramBuildLog) == ProgramBuildLog;
  }

  static bool catchesBuildError(const HostFacts &Host) {
    bool Catches = false;
    for (const HostFunction &Function : Host.functions())
      forEachStmt(*Function.decl().getBody(), [&](const Stmt &Node) {
        const auto *Member = dyn_cast<MemberExpr>(&Node);
        Catches |= Member &&
                   Member->getMemberDecl()->getNameAsString() == "getBuildLog";
      });
    return Catches;
  }

  /// The driver copies nothing unless all of the log fits.
  static void checkBuffer(const ApiCall &Call, const HostFacts &Host,
                          Reporter &Report) {
    constexpr int64_t Ample = 32 << 10;
    std::optional<int64_t> Size = Host.constantOf(Call.argument(3), Call.In);
    if (Call.IsCpp || !Size || *Size == 0 || *Size >= Ample ||
        Host.constantOf(Call.argument(2), Call.In) != ProgramBuildLog ||
        // With another query, the code knows the size or tries again.
        llvm::count_if(Call.In->calls(), [&](const ApiCall &Other) {
          return mayReadLog(Other, Host);
        }) > 1)
      return;
    Report
        .warn(Host.locate(*Call.Node),
              "the build log is read into a fixed buffer of {0} bytes; of a "
              "longer one, "
              "nothing is returned",
              *Size)
        .note(Host.locate(*Call.Node),
              "ask for its size first, with a null buffer");
  }

  static bool isReturned(const Stmt *Value, const HostFunction &In) {
    return isa_and_present<ReturnStmt>(In.userOf(Value));
  }

  /// A wrapper hands the status to a caller who has the program.
  static bool returnsStatus(const ApiCall &Build, const HostFacts &Host) {
    const HostFunction &In = *Build.In;
    if (Host.isTracked(variableIn(Build.handle("program"))) &&
        !Host.ever(*variableIn(Build.handle("program")), Mention::Kind::Read))
      return false;
    return isReturned(Build.Node, In) ||
           llvm::any_of(In.mentions(), [&](const Mention &Next) {
             const Mention *Defined = Next.Name && isReturned(Next.Name, In)
                                          ? Host.definitionAt(Next.Name, &In)
                                          : nullptr;
             return Defined && bare(Defined->Value) == Build.Node;
           });
  }

  /// Whether code that is not in this file may get at the program afterwards.
  static bool isHandedOn(const ApiCall &Build, const HostFacts &Host) {
    const ValueDecl *Program = variableIn(Build.handle("program"));
    const auto *Local = dyn_cast_or_null<VarDecl>(Program);
    bool IsHandedOn = false;
    Build.In->walk(*Build.Node, Direction::Forward, [&](const Stmt &Step) {
      const auto *Call = dyn_cast<CallExpr>(&Step);
      const Decl *Callee = Call ? Call->getCalleeDecl() : nullptr;
      if (!Callee || Build.In->callAt(Call) || !Host.isUserCode(*Callee) ||
          Host.definitionOf(Call->getDirectCallee()))
        return true;
      IsHandedOn |= !Local || !Local->hasLocalStorage();
      forEachStmt(*Call, [&](const Stmt &Part) {
        IsHandedOn |=
            isa<DeclRefExpr>(Part) && variableIn(cast<Expr>(&Part)) == Program;
      });
      return !IsHandedOn;
    });
    return IsHandedOn;
  }

  /// The exception holds the log, and may be caught anywhere.
  static bool letsExceptionOut(const ApiCall &Build) {
    for (const Stmt *Around = Build.Node; Around;
         Around = Build.In->parentOf(*Around)) {
      if (!isa<CXXTryStmt>(Around))
        continue;
      bool Throws = false;
      forEachStmt(*Around, [&](const Stmt &Node) {
        const auto *Again = dyn_cast<CXXThrowExpr>(&Node);
        Throws |= Again && !Again->getSubExpr();
      });
      return Throws;
    }
    return true;
  }

  static bool leavesLogToOthers(const ApiCall &Build, const HostFacts &Host) {
    const ApiCall *Create = Host.creatorOf(Build.handle("program"), Build.In);
    bool HasCallback = !Host.isNull(Build.argument(Build.Arguments.size() - 2));
    return (Create && Create->Name == "clCreateProgramWithBinary") ||
           HasCallback ||
           (Build.IsCpp && Host.usesExceptions() && letsExceptionOut(Build)) ||
           returnsStatus(Build, Host) || isHandedOn(Build, Host);
  }
};

const RegisterRule<HostBuildLog>
    Entry("host-build-log", RuleGroup::Host,
          "a build log that is never read, or may not fit");

} // namespace
} // namespace clcheck

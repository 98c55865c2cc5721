#include "Analysis/Host/HostFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace clcheck {
namespace {

using Kind = Mention::Kind;

/// Only calls that fail for reasons outside the program count: no driver, no
/// memory, a compiler that objects. Queries and releases do not.
class HostUncheckedStatus final : public Rule {
public:
  void checkHost(HostFacts &Host, Reporter &Report) override {
    for (const HostFunction &Function : Host.functions()) {
      Finding *Found = nullptr;
      for (const ApiCall &Call : Function.calls()) {
        const Stmt *Use = Function.blockOf(*Call.Node) &&
                                  isIgnored(Call, Host) &&
                                  !isCaughtLater(Call, Host)
                              ? blindUse(Call, Host)
                              : nullptr;
        if (!Use)
          continue;
        Location At = Host.locate(*Call.Node);
        if (Found) {
          // A comment or a baseline may know the finding by any of its calls.
          Found->note(At, "the status of '{0}' is ignored too", Call.Spelling)
              .anchor();
          Found->Aliases.push_back(At);
          continue;
        }
        Found = &Report
                     .warn(At,
                           "the status of '{0}' is ignored, and its result is "
                           "then used",
                           Call.Spelling)
                     .note(Host.locate(*Use),
                           "if the call fails, this goes on regardless");
      }
    }
  }

private:
  /// The variable that the call's value is stored in, and that store.
  static const Mention *storeOf(const ApiCall &Call) {
    for (const Mention &Next : Call.In->mentions())
      if (Next.Does == Kind::Assigned && Next.Value &&
          bare(Next.Value) == Call.Node)
        return &Next;
    return nullptr;
  }

  /// A cast to void says that it is meant.
  static bool isDropped(const Stmt *Node, const HostFunction &In) {
    const Stmt *User = In.parentOf(*Node);
    for (; isa_and_present<FullExpr, ParenExpr>(User);
         User = In.parentOf(*Node))
      Node = User;
    if (const auto *Branch = dyn_cast_or_null<IfStmt>(User))
      return Branch->getCond() != Node;
    if (const auto *Loop = dyn_cast_or_null<ForStmt>(User))
      return Loop->getBody() == Node;
    return isa_and_present<SwitchCase, LabelStmt>(User) ||
           (isa_and_present<CompoundStmt>(User) &&
            !isa_and_present<StmtExpr>(In.parentOf(*User)));
  }

  static bool isNeverRead(const ValueDecl *Status, const Stmt &From,
                          const ApiCall &Call, const HostFacts &Host) {
    // A class may look at what is assigned to it.
    if (!Host.isTracked(Status) || !Status->getType()->isScalarType())
      return false;
    llvm::SmallSetVector<const Stmt *, 8> Holders;
    Holders.insert(&From);
    for (size_t Index = 0; Index < Holders.size(); ++Index)
      for (const Mention *Next :
           Call.In->around(*Status, *Holders[Index], Direction::Forward)) {
        // "status |= ..." keeps what was there.
        bool Keeps = Next->Does == Kind::Assigned && !Next->Value;
        if (!Next->defines() || (Keeps && !isDropped(Next->At, *Call.In)))
          return false;
        if (Keeps)
          Holders.insert(Next->At);
      }
    return true;
  }

  /// The calls that fail in turn if this one does: they are given the null
  /// handle that it then returns, or make a kernel of the program that it did
  /// not build.
  static std::vector<const ApiCall *> dependentsOf(const ApiCall &Call,
                                                   const HostFacts &Host) {
    const ValueDecl *Handle = nullptr;
    const Stmt *From = Call.Node;
    if (const Mention *Store = Call.creates() ? storeOf(Call) : nullptr) {
      Handle = Store->Of;
      From = Store->At;
    } else if (Call.Name == "clBuildProgram") {
      Handle = variableIn(Call.handle("program"));
    }
    std::vector<const ApiCall *> Found;
    if (!Handle)
      return Found;
    for (const Mention *Next :
         Call.In->around(*Handle, *From, Direction::Forward)) {
      if (Next->Does != Kind::Passed ||
          (!Call.creates() && !Next->Call->startsWith("clCreateKernel")))
        continue;
      // A null buffer is a valid argument, so the kernel runs with it.
      if (Next->Call->Name == "clSetKernelArg" &&
          handleKindOf(Handle->getType()) == "mem")
        break;
      Found.push_back(Next->Call);
    }
    return Found;
  }

  static bool isCaughtLater(const ApiCall &Call, const HostFacts &Host) {
    llvm::SmallSetVector<const ApiCall *, 8> Failing;
    Failing.insert(&Call);
    for (size_t Index = 0; Index < Failing.size(); ++Index)
      for (const ApiCall *Next : dependentsOf(*Failing[Index], Host)) {
        if (!isIgnored(*Next, Host))
          return true;
        Failing.insert(Next);
      }
    return false;
  }

  static bool isIgnored(const ApiCall &Call, const HostFacts &Host) {
    if (Call.IsCpp && Host.usesExceptions())
      return false;
    // Objects of opencl.hpp fail at their first use, which has a status too.
    if (const Expr *Pointer = Call.statusPointer())
      return !Call.IsCpp && (Host.isNull(Pointer) ||
                             isNeverRead(variableIn(addressed(Pointer)),
                                         *Call.Node, Call, Host));
    const Mention *Store = storeOf(Call);
    const Stmt *Operand = Call.Node;
    const auto *Gathers =
        dyn_cast_or_null<CompoundAssignOperator>(Call.In->userOf(Operand));
    if (Gathers)
      return isDropped(Gathers, *Call.In) &&
             isNeverRead(variableIn(Gathers->getLHS()), *Gathers, Call, Host);
    if (!Store)
      return isDropped(Call.Node, *Call.In);
    return (isa<DeclStmt>(Store->At) || isDropped(Store->At, *Call.In)) &&
           isNeverRead(Store->Of, *Store->At, Call, Host);
  }

  static bool isHandedOn(const Mention &Read, const HostFacts &Host) {
    const Stmt *Operand = Read.Name;
    const auto *Call = dyn_cast_or_null<CallExpr>(Read.In->userOf(Operand));
    return Call && Call->getCalleeDecl() &&
           Host.isUserCode(*Call->getCalleeDecl());
  }

  /// A test of the result is as good as one of the status. A result that is
  /// only handed on is the receiver's to test.
  static const Stmt *useOf(const Mention &Result, const HostFacts &Host) {
    if (!Host.isTracked(Result.Of))
      return nullptr;
    bool IsHandle = !handleKindOf(Result.Of->getType()).empty();
    const Stmt *Use = nullptr;
    for (const Mention *Next :
         Result.In->around(*Result.Of, *Result.At, Direction::Forward)) {
      if (Next->Does == Kind::Tested ||
          (Next->Does == Kind::Read && (IsHandle || isHandedOn(*Next, Host))))
        return nullptr;
      if (!Use && (Next->Does == Kind::Passed || Next->Does == Kind::Read))
        Use = Next->At;
    }
    return Use;
  }

  static const Stmt *nextCall(const ApiCall &Call,
                              ArrayRef<StringRef> Prefixes) {
    for (const ApiCall &Later : Call.In->calls())
      if (llvm::any_of(Prefixes,
                       std::bind_front(&ApiCall::startsWith, &Later)) &&
          Call.In->reaches(*Call.Node, *Later.Node))
        return Later.Node;
    return nullptr;
  }

  static const Stmt *blindUse(const ApiCall &Call, const HostFacts &Host) {
    if (Call.creates()) {
      const Mention *Store = storeOf(Call);
      return Store ? useOf(*Store, Host) : nullptr;
    }
    // A launch that is refused leaves the old contents to be read.
    if (Call.Name == "clEnqueueNDRangeKernel" || Call.Name == "clEnqueueTask")
      return nextCall(Call, {"clEnqueueRead", "clEnqueueMap"});
    if (Call.Name == "clBuildProgram")
      return nextCall(Call, {"clGetProgramBuildInfo"})
                 ? nullptr
                 : nextCall(Call, {"clCreateKernel"});
    if (Call.Name != "clGetPlatformIDs" && Call.Name != "clGetDeviceIDs")
      return nullptr;
    const Stmt *Use = nullptr;
    for (const Mention *Result : Call.In->mentionsAt(*Call.Node)) {
      if (Result->Does != Kind::Filled)
        continue;
      // To test either the count or the list is enough.
      if (Host.ever(*Result->Of, Kind::Tested))
        return nullptr;
      Use = Use ? Use : useOf(*Result, Host);
    }
    // The first of two calls has shown that there are some.
    return llvm::any_of(Call.In->calls(),
                        [&](const ApiCall &Earlier) {
                          return &Earlier != &Call &&
                                 Earlier.Name == Call.Name &&
                                 Call.In->reaches(*Earlier.Node, *Call.Node) &&
                                 !Call.In->reaches(*Call.Node, *Earlier.Node);
                        })
               ? nullptr
               : Use;
  }
};

const RegisterRule<HostUncheckedStatus>
    Entry("host-unchecked-status", RuleGroup::Host,
          "a status that is ignored before the call's result is used");

} // namespace
} // namespace clcheck

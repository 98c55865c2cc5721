#include "Analysis/Host/Execution/Interpreter.h"
#include "Analysis/Source/SourceFacts.h"

using namespace clang;

namespace clcheck {

std::string quoted(const ValueDecl *Variable, StringRef Otherwise) {
  return Variable ? "'" + Variable->getNameAsString() + "'" : Otherwise.str();
}

Interpreter::Interpreter(const HostFacts &Host, HostTrace &Trace)
    : Host(Host), Context(Host.context()), Trace(Trace),
      Numbers(Trace.Numbers) {
  for (const HostFunction &Function : Host.functions()) {
    const FunctionDecl &Declared = Function.decl();
    IsClosed &= Declared.isMain() || !Declared.isExternallyVisible() ||
                Declared.isInlined();
    // A function whose address is taken may be called from anywhere.
    forEachStmt(*Declared.getBody(), [&](const Stmt &Node) {
      const auto *Name = dyn_cast<DeclRefExpr>(&Node);
      if (!Name || !Host.definitionOf(dyn_cast<FunctionDecl>(Name->getDecl())))
        return;
      const Stmt *Operand = Name;
      const auto *Call = dyn_cast_or_null<CallExpr>(Function.userOf(Operand));
      IsClosed &= Call && Call->getCallee() == Operand;
    });
    IsClosed &= !isa<CXXMethodDecl>(Declared);
  }
}

void Interpreter::run(const FunctionDecl &Root) {
  Now.emplace();
  StepsLeft = Budget;
  Frames.emplace_back();
  if (Root.isMain())
    for (const VarDecl *Variable : Host.globals())
      if (const Region &Place = *addressOf(*Variable).Place;
          Now && !Place.Fixed)
        defineGlobal(*Variable, Place);
  if (Now)
    enter(Root, nullptr);
  Frames.pop_back();
  assert(Frames.empty() && !Rehearsals && !Doubts && "a scope was not left");
  if (StepsLeft <= 0)
    Trace.Unfinished.push_back(&Root);
}

Site Interpreter::site() const {
  Site Here{Current};
  for (const Frame &Around : llvm::reverse(Frames))
    if (Around.Call)
      Here.Callers.push_back(Around.Call);
  return Here;
}

void Interpreter::note(Misuse::Kind Is, std::string Subject,
                       const Stmt *Cause) {
  if (isCertain() && Current)
    Trace.Misuses.push_back({Is, site(), std::move(Subject), Cause});
}

namespace {

/// Which of the file's functions have to do with OpenCL.
class Relevance {
public:
  explicit Relevance(const HostFacts &Host) {
    SmallVector<const HostFunction *> Pending;
    for (const HostFunction &Function : Host.functions()) {
      if (!Function.calls().empty())
        Pending.push_back(&Function);
      forEachStmt(*Function.decl().getBody(), [&](const Stmt &Node) {
        const FunctionDecl *Callee = nullptr;
        if (const auto *Call = dyn_cast<CallExpr>(&Node))
          Callee = Call->getDirectCallee();
        else if (const auto *Made = dyn_cast<CXXConstructExpr>(&Node))
          Callee = Made->getConstructor();
        if (const HostFunction *Defined = Host.definitionOf(Callee))
          Callers[Defined].push_back(&Function);
        else if (Callee && isInBindings(*Callee))
          Pending.push_back(&Function);
      });
    }
    while (!Pending.empty())
      if (const HostFunction *Next = Pending.pop_back_val();
          Relevant.insert(Next).second)
        llvm::append_range(Pending, Callers.lookup(Next));
  }

  bool includes(const HostFunction &Function) const {
    return Relevant.contains(&Function);
  }
  bool isCalled(const HostFunction &Function) const {
    return Callers.contains(&Function);
  }

private:
  llvm::DenseMap<const HostFunction *, SmallVector<const HostFunction *, 2>>
      Callers;
  llvm::DenseSet<const HostFunction *> Relevant;
};

} // namespace

std::unique_ptr<HostTrace> traceOf(const HostFacts &Host) {
  auto Trace = std::make_unique<HostTrace>();
  Interpreter Runs(Host, *Trace);
  Relevance Functions(Host);
  // A helper is run by itself only if no caller has led through it.
  for (bool IsCalled : {false, true})
    for (const HostFunction &Function : llvm::reverse(Host.functions()))
      if (Functions.includes(Function) &&
          Functions.isCalled(Function) == IsCalled &&
          !Runs.hasEntered(Function.decl()))
        Runs.run(Function.decl());
  return Trace;
}

} // namespace clcheck

#include "Analysis/Source/Calls.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {

Calls::Calls(ArrayRef<const FunctionDecl *> Functions) : Functions(Functions) {
  for (const FunctionDecl *Caller : Functions)
    forEachStmt(*Caller->getBody(), [&](const Stmt &Node) {
      if (const auto *Call = dyn_cast<CallExpr>(&Node))
        if (const FunctionDecl *Callee = Call->getDirectCallee())
          if (const FunctionDecl *Definition = Callee->getDefinition())
            ByCallee[Definition].push_back({Caller, Call});
    });
}

ArrayRef<Calls::Site> Calls::to(const FunctionDecl &Callee) const {
  auto Found = ByCallee.find(&Callee);
  return Found == ByCallee.end() ? ArrayRef<Site>() : ArrayRef(Found->second);
}

std::vector<std::vector<const CallExpr *>> Calls::cycles() const {
  // A search in depth, from callees to callers.
  struct Level {
    const FunctionDecl *Function;
    ArrayRef<Site> Left;
    const CallExpr *Taken = nullptr;
  };
  std::vector<std::vector<const CallExpr *>> Cycles;
  llvm::DenseSet<const FunctionDecl *> Visited;
  llvm::DenseSet<const FunctionDecl *> Open;
  std::vector<Level> Path;
  auto Enter = [&](const FunctionDecl *Function) {
    if (!Visited.insert(Function).second)
      return;
    Open.insert(Function);
    Path.push_back({Function, to(*Function)});
  };
  for (const FunctionDecl *Start : Functions) {
    for (Enter(Start); !Path.empty();) {
      if (Path.back().Left.empty()) {
        Open.erase(Path.back().Function);
        Path.pop_back();
        continue;
      }
      Site Next = Path.back().Left.consume_front();
      Path.back().Taken = Next.Call;
      if (!Open.contains(Next.Caller)) {
        Enter(Next.Caller);
        continue;
      }
      std::vector<const CallExpr *> &Cycle = Cycles.emplace_back();
      for (const Level &Member : llvm::reverse(Path)) {
        Cycle.push_back(Member.Taken);
        Open.erase(Member.Function);
        if (Member.Function == Next.Caller)
          break;
      }
    }
  }
  return Cycles;
}

} // namespace clcheck

#include "Analysis/Source/SizeArguments.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {

/// Whether all that is wide in it comes from the caller's numbers, or is an id.
static bool isMadeOfArguments(const Expr &Value, const ASTContext &Context,
                              unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 16;
  const Expr *Node = Value.IgnoreParenCasts();
  auto Holds = [&](const Expr *Part) {
    return Part && Depth < MaxDepth &&
           isMadeOfArguments(*Part, Context, Depth + 1);
  };
  if (Node->getType()->isIntegerType() &&
      Context.getIntWidth(Node->getType()) <= 32)
    return true;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Node))
    return (Binary->isAdditiveOp() || Binary->isMultiplicativeOp()) &&
           Holds(Binary->getLHS()) && Holds(Binary->getRHS());
  if (const auto *Field = dyn_cast<MemberExpr>(Node))
    return !Field->isArrow() && Holds(Field->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node))
    return Holds(Element->getBase());
  if (const auto *Call = dyn_cast<CallExpr>(Node))
    return Call->getDirectCallee() &&
           Call->getDirectCallee()->getIdentifier() &&
           Call->getDirectCallee()->getName().starts_with("get_") &&
           !Call->getDirectCallee()->hasBody();
  const auto *Named = dyn_cast<DeclRefExpr>(Node);
  const auto *Variable = Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
  if (!Variable)
    return isa<UnaryExprOrTypeTraitExpr>(Node);
  return !Variable->getType()->isPointerType() &&
         (isa<ParmVarDecl>(Variable) || Holds(Variable->getInit()));
}

bool isSizeForIndex(const Expr &Value, const FunctionDecl &Owner) {
  if (!isMadeOfArguments(Value, Owner.getASTContext()))
    return false;
  // What is assigned to each variable, and what serves as an index.
  std::vector<std::pair<const ValueDecl *, const Expr *>> Assigned;
  std::vector<std::pair<const Expr *, const Expr *>> Compared;
  llvm::SetVector<const Expr *> Indices;
  forEachStmt(*Owner.getBody(), [&](const Stmt &Node) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node))
      Indices.insert(Element->getIdx());
    if (const auto *Declaration = dyn_cast<DeclStmt>(&Node))
      for (const Decl *Next : Declaration->decls())
        if (const auto *Variable = dyn_cast<VarDecl>(Next);
            Variable && Variable->getInit())
          Assigned.emplace_back(Variable, Variable->getInit());
    const auto *Binary = dyn_cast<BinaryOperator>(&Node);
    if (!Binary)
      return;
    if (Binary->getType()->isPointerType() &&
        Binary->getRHS()->getType()->isIntegerType())
      Indices.insert(Binary->getRHS());
    else if (Binary->isRelationalOp())
      Compared.emplace_back(Binary->getLHS(), Binary->getRHS());
    else if (const auto *Named = dyn_cast<DeclRefExpr>(Binary->getLHS());
             Named && Binary->isAssignmentOp())
      Assigned.emplace_back(Named->getDecl(), Binary->getRHS());
  });
  for (size_t Next = 0; Next < Indices.size(); ++Next) {
    if (Indices[Next] == &Value)
      return true;
    forEachStmt(*Indices[Next], [&](const Stmt &Node) {
      const auto *Named = dyn_cast<DeclRefExpr>(&Node);
      if (!Named)
        return;
      for (auto [Variable, Source] : Assigned)
        if (Variable == Named->getDecl())
          Indices.insert(Source);
      for (auto [Left, Right] : Compared)
        if (const auto *Tested =
                dyn_cast<DeclRefExpr>(Left->IgnoreParenImpCasts());
            Tested && Tested->getDecl() == Named->getDecl())
          Indices.insert(Right);
    });
  }
  return false;
}

} // namespace clcheck

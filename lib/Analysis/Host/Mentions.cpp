#include "Analysis/Host/Mentions.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace clcheck {

using Kind = Mention::Kind;

static bool isTest(const Stmt *User, const Stmt *Operand) {
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(User))
    return Binary->isComparisonOp() || Binary->isLogicalOp();
  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User))
    return Unary->getOpcode() == UO_LNot;
  if (const auto *Choice = dyn_cast_or_null<ConditionalOperator>(User))
    return Choice->getCond() == Operand;
  return isa_and_present<IfStmt, WhileStmt, DoStmt, ForStmt, SwitchStmt>(User);
}

static Mention ofAddress(Mention Made, const Stmt *Pointer,
                         const HostFunction &In) {
  const ApiCall *Call = In.callAt(In.userOf(Pointer));
  if (!Call)
    return Made;
  for (auto [Given, Type] : llvm::zip(Call->Arguments, Call->Parameters)) {
    if (Given != Pointer || !Type->isPointerType())
      continue;
    // The source strings are declared without the const that they deserve.
    bool IsInput = Type->getPointeeType().isConstQualified() ||
                   Call->Name == "clCreateProgramWithSource";
    Made.Does =
        IsInput && Given != Call->statusPointer() ? Kind::Passed : Kind::Filled;
    Made.At = Call->Node;
    Made.Call = Call;
  }
  return Made;
}

static Mention ofMethod(Mention Made, const MemberExpr &Member,
                        const HostFunction &In) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Member.getMemberDecl());
  const auto *Call = dyn_cast_or_null<CXXMemberCallExpr>(In.parentOf(Member));
  if (!Method || !Call)
    return Made;
  StringRef Name = Method->getIdentifier() ? Method->getName() : "";
  Made.Call = In.callAt(Call);
  if (Made.Call) {
    Made.Does = Kind::Passed;
    Made.At = Call;
  } else if ((Name == "push_back" || Name == "emplace_back") &&
             Call->getNumArgs()) {
    Made = {Kind::Appended, Made.Of, Call, Made.Name, Call->getArg(0)};
  } else if (Name == "empty" || Name == "size") {
    Made.Does = Kind::Tested;
  } else if (Method->isConst() || Name == "data") {
    Made.Does = Kind::Read;
  }
  return Made;
}

/// Whether what stands between Name and Last leaves the user no way to write.
static bool yieldsValue(const Stmt *Name, const Stmt *Last,
                        const HostFunction &In) {
  for (const Stmt *Next = Name;; Next = In.parentOf(*Next)) {
    const auto *Step = cast<Expr>(Next);
    if (Step->isPRValue() || Step->getType().isConstQualified())
      return true;
    if (Next == Last)
      return false;
  }
}

Mention classifyMention(const Expr &Name, const HostFunction &In) {
  Mention Made{Kind::Exposed, variableIn(&Name), &Name, &Name};
  QualType Type = Name.getType();
  const auto *Plain = dyn_cast<DeclRefExpr>(&Name);
  if (Plain && Plain->refersToEnclosingVariableOrCapture())
    return Made;
  const Stmt *Operand = &Name;
  const Stmt *User = In.userOf(Operand);
  if (Type->isArrayType())
    return ofAddress(Made, &Name, In);
  bool IsValue = yieldsValue(&Name, Operand, In);

  if (const auto *Unary = dyn_cast_or_null<UnaryOperator>(User)) {
    if (Unary->getOpcode() == UO_AddrOf)
      return ofAddress(Made, Unary, In);
    if (Unary->isIncrementDecrementOp())
      return {Kind::Assigned, Made.Of, Unary, &Name};
  }
  if (const auto *Store = dyn_cast_or_null<BinaryOperator>(User);
      Store && Store->isAssignmentOp() && Store->getLHS() == Operand)
    return {Kind::Assigned, Made.Of, Store, &Name,
            Store->isCompoundAssignmentOp() ? nullptr : Store->getRHS()};
  if (const auto *Operator = dyn_cast_or_null<CXXOperatorCallExpr>(User);
      Operator && Operator->getArg(0) == Operand) {
    if (Operator->getOperator() == OO_Equal)
      return {Kind::Assigned, Made.Of, Operator, &Name, Operator->getArg(1)};
    // An element of a list of handles.
    IsValue |= Operator->getOperator() == OO_Subscript &&
               !handleKindOf(Operator->getType()).empty();
  }
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User);
      Member && !Type->isPointerType())
    return ofMethod(Made, *Member, In);
  if (!IsValue)
    return Made;
  Made.Call = In.callAt(User);
  if (Made.Call) {
    Made.Does =
        Made.Call->startsWith("clRelease") ? Kind::Released : Kind::Passed;
    Made.At = User;
  } else {
    Made.Does = isTest(User, Operand) ? Kind::Tested : Kind::Read;
  }
  return Made;
}

} // namespace clcheck

#include "Analysis/Host/Execution/Interpreter.h"
#include "clang/AST/RecordLayout.h"
#include "llvm/Support/CheckedArithmetic.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace clcheck {

const Term *Interpreter::truthOf(const Value &Given) {
  if (Given.Number)
    return Numbers.negation(Numbers.negation(Given.Number));
  if (Given.Object && !Given.Object->IsForeign)
    return Numbers.integer(1);
  if (Given.Text || Given.IsAddress ||
      (Given.Place && Given.Place->Is != Region::Kind::Foreign))
    return Numbers.integer(1);
  // The same pointer or handle goes the same way each time.
  const void *Identity =
      Given.Object ? static_cast<const void *>(Given.Object) : Given.Place;
  const Term *Address = Numbers.symbol();
  if (Identity)
    Address = Addresses.try_emplace(Identity, Address).first->second;
  return Numbers.binary(BO_NE, Address, Numbers.integer(0));
}

Value Interpreter::convert(const Value &Given, QualType From, QualType To) {
  if (To->isBooleanType())
    return Value::of(truthOf(Given));
  const Term *Number = Given.Number;
  if (!Number || !To->isArithmeticType())
    return Given;
  if (To->isRealFloatingType())
    return Value::of(Numbers.convert(
        sizeOf(To) <= 4 ? Term::Kind::ToFloat : Term::Kind::ToDouble, Number));
  if (From->isRealFloatingType())
    Number = Numbers.convert(Term::Kind::ToInteger, Number);
  uint64_t Bits = 8 * sizeOf(To);
  if (Bits == 0 || Bits >= 64)
    return Value::of(Number);
  if (std::optional<int64_t> Known = integerIn(Number))
    return Value::of(Numbers.integer(
        To->hasSignedIntegerRepresentation()
            ? llvm::SignExtend64(*Known, Bits)
            : int64_t(*Known & llvm::maskTrailingOnes<uint64_t>(Bits))));
  // A size fits an int, but not a short.
  return Value::of(Bits < 32 && sizeOf(From) > sizeOf(To) ? Numbers.symbol()
                                                          : Number);
}

Value Interpreter::compute(BinaryOperatorKind Op, const Value &Left,
                           QualType LeftType, const Value &Right,
                           QualType Result) {
  if (Left.Number && Right.Number) {
    // Terms are signed, so they cannot order the upper half of size_t.
    bool IsHuge =
        LeftType->isUnsignedIntegerType() &&
        (Left.integer().value_or(0) < 0 || Right.integer().value_or(0) < 0);
    if (IsHuge && (BinaryOperator::isRelationalOp(Op) || Op == BO_Div ||
                   Op == BO_Rem || Op == BO_Shr))
      return unknown(Result);
    Value Exact = Value::of(Numbers.binary(Op, Left.Number, Right.Number));
    return Result->isPointerType() ? unknown(Result)
                                   : convert(Exact, Result, Result);
  }
  if (BinaryOperator::isEqualityOp(Op) && (Left.isNull() || Right.isNull())) {
    const Term *IsSet = truthOf(Left.isNull() ? Right : Left);
    return Value::of(Op == BO_NE ? IsSet : Numbers.negation(IsSet));
  }
  if (Result->isPointerType() && BinaryOperator::isAdditiveOp(Op)) {
    const Value &Pointer = LeftType->isPointerType() ? Left : Right;
    std::optional<int64_t> Count =
        (LeftType->isPointerType() ? Right : Left).integer();
    auto Stride =
        int64_t(std::max<uint64_t>(sizeOf(Result->getPointeeType()), 1));
    return target(Pointer).plus(
        Count ? llvm::checkedMul(*Count, Op == BO_Sub ? -Stride : Stride)
              : std::nullopt);
  }
  // An address that is computed with, as when it is aligned by hand.
  if (Now && !BinaryOperator::isComparisonOp(Op) &&
      !LeftType->isPointerType()) {
    Now->escape(Left);
    Now->escape(Right);
  }
  return unknown(Result);
}

Value Interpreter::evaluateCast(const CastExpr &Cast) {
  const Expr *Operand = Cast.getSubExpr();
  Value Given = evaluate(Operand);
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
    if (Operand->refersToBitField() || Operand->getType().isVolatileQualified())
      return unknown(Cast.getType());
    return load(Given, Operand->getType());
  case CK_NullToPointer:
    return Value::of(Numbers.integer(0));
  case CK_ArrayToPointerDecay:
    Given.IsAddress = true;
    Given.Pointee = Cast.getType()->getPointeeType();
    return Given.Place ? Given.plus(0) : Given;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase: {
    QualType From = Operand->getType();
    From = From->isPointerType() ? From->getPointeeType() : From;
    for (const CXXBaseSpecifier *Base : Cast.path()) {
      if (isAggregate(From))
        Given =
            target(Given).plus(baseOffset(*From->getAsCXXRecordDecl(), *Base));
      From = Base->getType();
    }
    return Given;
  }
  case CK_BaseToDerived:
  case CK_Dynamic:
  case CK_LValueToRValueBitCast:
  case CK_ToUnion:
    if (Now)
      Now->escape(Given);
    return Cast.isGLValue() ? target({}) : unknown(Cast.getType());
  default:
    return Cast.isGLValue() || Operand->isGLValue()
               ? Given
               : convert(Given, Operand->getType(), Cast.getType());
  }
}

std::optional<int64_t>
Interpreter::baseOffset(const CXXRecordDecl &Class,
                        const CXXBaseSpecifier &Base) const {
  if (Base.isVirtual())
    return std::nullopt;
  return Context.getASTRecordLayout(&Class)
      .getBaseClassOffset(Base.getType()->getAsCXXRecordDecl())
      .getQuantity();
}

Value Interpreter::evaluateUnary(const UnaryOperator &Unary) {
  const Expr *Operand = Unary.getSubExpr();
  QualType Type = Operand->getType();
  Value Given = evaluate(Operand);
  auto With = [&](int64_t Left, BinaryOperatorKind Op) {
    return compute(Op, Value::of(Numbers.integer(Left)), Type, Given,
                   Unary.getType());
  };
  if (Unary.isIncrementDecrementOp()) {
    Value Old = load(Given, Type);
    Value New = compute(Unary.isIncrementOp() ? BO_Add : BO_Sub, Old, Type,
                        Value::of(Numbers.integer(1)), Type);
    store(Given, Type, New);
    if (Unary.isGLValue())
      return Given;
    return Unary.isPrefix() ? New : Old;
  }
  switch (Unary.getOpcode()) {
  case UO_AddrOf:
    Given.IsAddress = true;
    Given.Pointee = Type;
    return Given;
  case UO_Deref:
    return target(Given);
  case UO_Plus:
  case UO_Extension:
    return Given;
  case UO_Minus:
    return With(0, BO_Sub);
  case UO_Not:
    return With(-1, BO_Xor);
  case UO_LNot:
    return Value::of(Numbers.negation(truthOf(Given)));
  default:
    return Unary.isGLValue() ? target({}) : unknown(Unary.getType());
  }
}

Value Interpreter::evaluateChoice(const Expr &Node, const Expr &Test,
                                  llvm::function_ref<Value()> Then,
                                  llvm::function_ref<Value()> Else) {
  // An lvalue is mostly only read, as in "a < b ? a : b". So its value is
  // chosen, and not its address, unless it is of a class.
  QualType Type = Node.getType();
  const Stmt *User = frame().Source ? frame().Source->parentOf(Node) : nullptr;
  while (isa_and_present<ParenExpr>(User))
    User = frame().Source->parentOf(*User);
  const auto *Cast = dyn_cast_or_null<CastExpr>(User);
  bool IsRead =
      Node.isGLValue() && Cast && Cast->getCastKind() == CK_LValueToRValue;
  if (Node.isGLValue() && !IsRead)
    Type = Context.VoidPtrTy;
  Value Slot = temporary(Type);
  auto Take = [&](llvm::function_ref<Value()> Side) {
    Value Taken = Side();
    store(Slot, Type, IsRead ? load(Taken, Type) : Taken);
  };
  branch(Test, [&] { Take(Then); }, [&] { Take(Else); });
  return IsRead ? Slot : load(Slot, Type);
}

Value Interpreter::evaluateBinary(const BinaryOperator &Binary) {
  const Expr *Left = Binary.getLHS();
  const Expr *Right = Binary.getRHS();
  if (Binary.isLogicalOp())
    return evaluateChoice(
        Binary, Binary, [&] { return Value::of(Numbers.integer(1)); },
        [&] { return Value::of(Numbers.integer(0)); });
  if (Binary.isCommaOp()) {
    evaluate(Left);
    return evaluate(Right);
  }
  if (Binary.isPtrMemOp())
    return evaluateOther(Binary);
  if (!Binary.isAssignmentOp()) {
    Value First = evaluate(Left);
    return compute(Binary.getOpcode(), First, Left->getType(), evaluate(Right),
                   Binary.getType());
  }
  Value Stored = evaluate(Right);
  Value Address = evaluate(Left);
  QualType Type = Left->getType();
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&Binary)) {
    QualType Wide = Update->getComputationLHSType();
    QualType Result = Update->getComputationResultType();
    Stored = convert(
        compute(BinaryOperator::getOpForCompoundAssignment(Binary.getOpcode()),
                convert(load(Address, Type), Type, Wide), Wide, Stored, Result),
        Result, Type);
  }
  store(Address, Type, Left->refersToBitField() ? Value() : Stored);
  return Binary.isGLValue() ? Address : Stored;
}

Value Interpreter::evaluateMember(const MemberExpr &Member) {
  Value Base = target(evaluate(Member.getBase()));
  if (const auto *Static = dyn_cast<VarDecl>(Member.getMemberDecl()))
    return addressOf(*Static);
  const auto *Field = dyn_cast<FieldDecl>(Member.getMemberDecl());
  if (!Field)
    return evaluateOther(Member);
  Value Address = fieldOf(Base, *Field);
  if (Field->getType()->isReferenceType())
    return target(load(Address, Field->getType()));
  return Member.isGLValue() ? Address : load(Address, Member.getType());
}

Value Interpreter::fieldOf(const Value &Object, const FieldDecl &Field) {
  // A field of a library's class is a part of its one value.
  if (!isAggregate(Context.getCanonicalTagType(Field.getParent()))) {
    if (Now)
      Now->escape(Object);
    return target({});
  }
  return Object.plus(
      int64_t(Context.getFieldOffset(&Field) / Context.getCharWidth()));
}

/// Whatever it is given may go anywhere.
Value Interpreter::evaluateOther(const Expr &Node) {
  if (Expr::EvalResult Known;
      !Node.isGLValue() && Node.EvaluateAsInt(Known, Context))
    if (Known.Val.getInt().getBitWidth() <= 64)
      return Value::of(Numbers.integer(Known.Val.getInt().getExtValue()));
  if (!isa<UnaryExprOrTypeTraitExpr, CXXTypeidExpr, MemberExpr>(Node))
    for (const Stmt *Child : Node.children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        if (Value Given = evaluate(Operand); Now)
          Now->escape(Given);
  return Node.isGLValue() ? target({}) : unknown(Node.getType());
}

const Expr *operandOf(const Expr &Node) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(&Node))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(&Node))
    return Default->getExpr();
  if (const auto *List = dyn_cast<InitListExpr>(&Node);
      List && List->isSemanticForm() && List->isTransparent())
    return List->getInit(0);
  if (isa<FullExpr, CXXBindTemporaryExpr, SubstNonTypeTemplateParmExpr>(Node))
    return cast<Expr>(*Node.child_begin());
  const Expr *Inner = Node.IgnoreParens();
  return Inner == &Node ? nullptr : Inner;
}

Value Interpreter::evaluateAny(const Expr &Node) {
  QualType Type = Node.getType();
  if (const Expr *Inner = operandOf(Node))
    return evaluate(Inner);
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return evaluateCast(*Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(&Node)) {
    if (frame().Captures.contains(Name->getDecl()))
      return frame().Captures.lookup(Name->getDecl());
    const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
    if (!Variable)
      return evaluateOther(Node);
    Value Address = addressOf(*Variable);
    return Variable->getType()->isReferenceType()
               ? target(load(Address, Variable->getType()))
               : Address;
  }
  if (const auto *Real = dyn_cast<FloatingLiteral>(&Node))
    return Value::of(Numbers.real(Real->getValueAsApproximateDouble()));
  if (const auto *Literal = dyn_cast<StringLiteral>(&Node))
    return literalText(*Literal);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    return evaluateBinary(*Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return evaluateChoice(
        Node, *Choice->getCond(),
        [&] { return evaluate(Choice->getTrueExpr()); },
        [&] { return evaluate(Choice->getFalseExpr()); });
  if (const auto *Member = dyn_cast<MemberExpr>(&Node))
    return evaluateMember(*Member);
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Node)) {
    Value Base = evaluate(Element->getBase());
    Value Index = evaluate(Element->getIdx());
    QualType Pointer = Element->getBase()->getType();
    if (Pointer->isPointerType())
      return compute(BO_Add, Base, Pointer, Index, Pointer);
    return target(Base).plus(std::nullopt);
  }
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    return evaluateCall(*Call);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&Node))
    return evaluateLambda(*Lambda);
  if (isa<CXXThisExpr>(Node))
    return frame().This;
  if (isa<CXXNullPtrLiteralExpr, GNUNullExpr>(Node))
    return Value::of(Numbers.integer(0));
  if (const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node);
      Sizeof && Sizeof->getKind() == UETT_SizeOf &&
      Sizeof->getTypeOfArgument()->isVariableArrayType()) {
    const Region *Place = Sizeof->isArgumentType()
                              ? nullptr
                              : evaluate(Sizeof->getArgumentExpr()).Place;
    const Term *Bytes = Place && Now ? (*Now)[*Place].Bytes : nullptr;
    return Bytes ? Value::of(Bytes) : unknown(Type);
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(&Node);
      New && !New->getNumPlacementArgs())
    return evaluateNew(*New);
  if (const auto *Delete = dyn_cast<CXXDeleteExpr>(&Node)) {
    Value Pointer = evaluate(Delete->getArgument());
    if (Delete->getDestroyedType().isDestructedType() && Now) {
      Now->escape(Pointer);
      runUnknownCode();
    }
    access(Pointer, Misuse::Kind::FreedInTransfer);
    return {};
  }
  if (const auto *Block = dyn_cast<StmtExpr>(&Node)) {
    Value Last;
    for (const Stmt *Next : Block->getSubStmt()->body())
      if (const auto *Expression = dyn_cast<Expr>(Next))
        Last = evaluate(Expression);
      else
        execute(Next);
    return Last;
  }
  if (isa<CXXThrowExpr>(Node)) {
    Now.reset();
    return {};
  }
  const Expr *Initial = &Node;
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(&Node))
    Initial = Temporary->getSubExpr();
  else if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Node))
    Initial = Literal->getInitializer();
  else if (!isa<InitListExpr, CXXConstructExpr, ImplicitValueInitExpr,
                CXXScalarValueInitExpr>(Node))
    return evaluateOther(Node);
  Value Address = temporary(Type);
  initialize(Address, Type, Initial);
  return Node.isGLValue() ? Address : load(Address, Type);
}

Value Interpreter::evaluate(const Expr *Node) {
  // Deeper nesting than this is generated code, and would exhaust the stack.
  constexpr unsigned MostNested = 400;
  if (Depth > MostNested)
    StepsLeft = 0;
  if (--StepsLeft < 0)
    Now.reset();
  if (!Node || !Now)
    return {};
  llvm::SaveAndRestore Nested(Depth, Depth + 1);
  llvm::SaveAndRestore<const Stmt *> At(
      Current, Node->getBeginLoc().isValid() && !isa<CXXDefaultArgExpr>(Node)
                   ? Node
                   : Current);
  Value Result = evaluateAny(*Node);
  // A cast to char * says nothing of what lies there.
  if (QualType Type = Node->getType();
      Node->isPRValue() && Type->isPointerType())
    if (QualType Pointee = Type->getPointeeType();
        !Pointee->isVoidType() &&
        (!Pointee->isCharType() || Result.Pointee.isNull()))
      Result.Pointee = Pointee;
  return Result;
}

Value Interpreter::valueOf(const Expr *Node) {
  Value Result = evaluate(Node);
  return Node && Node->isGLValue() ? load(Result, Node->getType()) : Result;
}

} // namespace clcheck

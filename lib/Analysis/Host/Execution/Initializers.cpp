#include "Analysis/Host/Execution/Interpreter.h"
#include "Core/FileNames.h"

using namespace clang;

namespace clcheck {

using Rest = Contents::Rest;

Value Interpreter::literalText(const StringLiteral &Literal) {
  auto [Entry, IsNew] = Literals.try_emplace(&Literal);
  if (IsNew && Literal.getCharByteWidth() == 1) {
    StringRef Text = Literal.getString();
    HostText Known{Text.str()};
    if (isKernelFile(Text) && !Text.contains('\n'))
      Known.Files = {Text.str()};
    Entry->second = makeText(std::move(Known));
  }
  return Entry->second;
}

void Interpreter::initializeList(const Value &Address,
                                 const InitListExpr &List) {
  // A longer list is data, and no sizes or handles.
  constexpr unsigned Longest = 256;
  QualType Type = List.getType();
  if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    QualType Element = Array->getElementType();
    if (List.isStringLiteralInit())
      return initialize(Address, Type, List.getInit(0));
    bool IsWhole =
        (*Now)[*Address.Place].Bytes == Numbers.integer(int64_t(sizeOf(Type)));
    if (List.getNumInits() > Longest && Element->isArithmeticType())
      Now->clobber(Address, sizeOf(Type));
    else
      for (auto [Index, Next] : llvm::enumerate(List.inits()))
        initialize(Address.plus(int64_t(Index * sizeOf(Element))), Element,
                   Next);
    if (!Now || !IsWhole)
      return;
    if (List.hasArrayFiller() && Element->isScalarType() &&
        List.getNumInits() <= Longest)
      Now->change(*Address.Place).Others = Rest::Zero;
    // As "xxd -i" writes a file.
    if (Element->isCharType() && !List.hasArrayFiller() &&
        List.getNumInits() > 1 &&
        llvm::all_of(List.inits(), [&](const Expr *Next) {
          Expr::EvalResult Known;
          return Next->EvaluateAsInt(Known, Context) && Known.Val.getInt() != 0;
        }))
      Now->change(*Address.Place).Unterminated = &List;
    return;
  }
  const RecordDecl *Record = Type->getAsRecordDecl();
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  if (!Record && Type->isScalarType() && List.getNumInits() <= 1)
    return List.getNumInits()
               ? initialize(Address, Type, List.getInit(0))
               : store(Address, Type, Value::of(Numbers.integer(0)));
  if (!Record || !isAggregate(Type) || (Class && Class->getNumBases())) {
    evaluateOther(List);
    return store(Address, Type, {});
  }
  SmallVector<const FieldDecl *> Fields;
  for (const FieldDecl *Field : Record->fields())
    if (!Field->isUnnamedBitField() &&
        (!Record->isUnion() || Field == List.getInitializedFieldInUnion()))
      Fields.push_back(Field);
  for (auto [Field, Next] : llvm::zip(Fields, List.inits()))
    if (!Field->isBitField())
      initialize(fieldOf(Address, *Field), Field->getType(), Next);
}

void Interpreter::initialize(const Value &Address, QualType Type,
                             const Expr *With) {
  if (!Now || !With || !Address.Place)
    return;
  if (Type->isReferenceType())
    return store(Address, Type, evaluate(With));
  if (const Expr *Inner = operandOf(*With))
    return initialize(Address, Type, Inner);
  if (const auto *Cast = dyn_cast<CastExpr>(With);
      Cast && With->isPRValue() && Type->isRecordType() &&
      llvm::is_contained({CK_ConstructorConversion, CK_NoOp},
                         Cast->getCastKind()))
    return initialize(Address, Type, Cast->getSubExpr());
  if (const auto *Made = dyn_cast<CXXConstructExpr>(With))
    return construct(Address, *Made);
  if (const auto *List = dyn_cast<InitListExpr>(With))
    return initializeList(Address, *List);
  if (isa<ImplicitValueInitExpr, CXXScalarValueInitExpr>(With))
    return store(Address, Type,
                 Type->isScalarType() ? Value::of(Numbers.integer(0))
                                      : Value());
  if (const auto *Literal = dyn_cast<StringLiteral>(With);
      Literal && Type->isArrayType()) {
    Now->clobber(Address, sizeOf(Type));
    if (Address.Offset == 0)
      Now->change(*Address.Place).Text = literalText(*Literal).Text;
    return;
  }
  store(Address, Type, valueOf(With));
}

void Interpreter::initializeMembers(const CXXConstructorDecl &Constructor) {
  const CXXRecordDecl &Class = *Constructor.getParent();
  for (const CXXCtorInitializer *Next : Constructor.inits()) {
    Value Address = frame().This;
    QualType Type = Next->getInit()->getType();
    if (const FieldDecl *Field = Next->getMember();
        Field && !Field->isBitField()) {
      Address = fieldOf(Address, *Field);
      Type = Field->getType();
    } else if (!Next->isDelegatingInitializer()) {
      const auto *Base =
          llvm::find_if(Class.bases(), [&](const CXXBaseSpecifier &Known) {
            return Context.hasSameUnqualifiedType(Known.getType(), Type);
          });
      Address = Address.plus(
          Base == Class.bases_end() ? std::nullopt : baseOffset(Class, *Base));
    }
    initialize(Address, Type, Next->getInit());
  }
}

Value Interpreter::evaluateLambda(const LambdaExpr &Lambda) {
  Value Closure = temporary(Lambda.getType());
  for (auto [Field, With] :
       llvm::zip(Lambda.getLambdaClass()->fields(), Lambda.capture_inits()))
    initialize(fieldOf(Closure, *Field), Field->getType(), With);
  return load(Closure, Lambda.getType());
}

/// Gives the frame of a lambda the variables that it has captured.
void Interpreter::bindCaptures(const CXXRecordDecl &Closure) {
  Value Own = std::exchange(frame().This, target({}));
  for (auto [Capture, Field] :
       llvm::zip(Closure.captures(), Closure.fields())) {
    Value Address = fieldOf(Own, *Field);
    if (Field->getType()->isReferenceType() ||
        Capture.getCaptureKind() == LCK_This)
      Address = target(load(Address, Field->getType()));
    if (Capture.capturesThis())
      frame().This = Address;
    else if (Capture.capturesVariable())
      frame().Captures[Capture.getCapturedVar()] = Address;
  }
}

Value Interpreter::evaluateNew(const CXXNewExpr &New) {
  QualType Type = New.getAllocatedType();
  const Term *Bytes = Numbers.integer(int64_t(sizeOf(Type)));
  if (!New.isArray()) {
    Value Address = allocate(Bytes, Rest::Indeterminate);
    initialize(Address, Type, New.getInitializer());
    return Address;
  }
  const Term *Count = valueOf(New.getArraySize().value_or(nullptr)).Number;
  return allocate(Count ? Numbers.binary(BO_Mul, Count, Bytes) : nullptr,
                  New.hasInitializer() ? Rest::Unknown : Rest::Indeterminate);
}

} // namespace clcheck

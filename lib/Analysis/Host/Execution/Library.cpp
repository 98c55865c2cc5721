#include "Analysis/Host/Execution/Interpreter.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace clcheck {

using Rest = Contents::Rest;

Value Interpreter::allocate(const Term *Bytes, Rest Filled) {
  return Value::startOf(
      makeRegion(Region::Kind::Heap, {.Others = Filled, .Bytes = Bytes}));
}

void Interpreter::readFile(const Invocation &Call, const Value &Into,
                           const Term *Bytes) {
  const HostText *Files = filesIn(Call);
  access(Into, Misuse::Kind::ChangedInTransfer);
  if (!Into.Place || Into.Place->Fixed)
    return;
  Contents Before = (*Now)[*Into.Place];
  Now->clobber(Into);
  Contents &After = Now->change(*Into.Place);
  After.Text = Files;
  // Zeroed memory ends the text, unless the file may fill all of it. A constant
  // size is mostly an upper limit, and "length + 1" leaves room.
  bool IsFilled =
      Bytes && Bytes == Before.Bytes && Bytes->Is == Term::Kind::Symbol;
  if (Into.Offset == 0 && !Before.IsEscaped && Before.Cells.empty() &&
      (Before.Others == Rest::Indeterminate ||
       (Before.Others == Rest::Zero && IsFilled)))
    After.Unterminated = &Call.Node;
}

std::optional<Value> Interpreter::callVector(const Invocation &Call,
                                             QualType Element) {
  const Term *Stride = Numbers.integer(int64_t(sizeOf(Element)));
  auto BytesOf = [&](size_t Index) {
    const Term *Count = argument(Call, Index).Number;
    return Count ? Numbers.binary(BO_Mul, Count, Stride) : nullptr;
  };
  auto Make = [&](const Term *Bytes, Rest Filled) {
    return Value::startOf(*allocate(Bytes, Filled).Place, Value::Kind::Vector);
  };
  if (Call.constructs()) {
    if (Call.writtenCount() == 0)
      return Make(Numbers.integer(0), Rest::Unknown);
    if (Call.Arguments[0]->getType()->isIntegerType() &&
        Element->isArithmeticType())
      return Make(BytesOf(0),
                  Call.writtenCount() == 1 || argument(Call, 1).isNull()
                      ? Rest::Zero
                      : Rest::Unknown);
    // A range of a stream's characters.
    if (Element->isCharType() && Call.writtenCount() == 2 &&
        StringRef(Call.Arguments[0]->getType().getCanonicalType().getAsString())
            .contains("istreambuf_iterator")) {
      Value Made = Make(nullptr, Rest::Indeterminate);
      readFile(Call, Made, nullptr);
      return Made;
    }
    return std::nullopt;
  }
  QualType Type = Call.Object->getType();
  Type = Type->isPointerType() ? Type->getPointeeType() : Type;
  Value Self = load(Call.This, Type);
  if (Self.Is != Value::Kind::Vector) {
    Self =
        Value::startOf(makeRegion(Region::Kind::Foreign), Value::Kind::Vector);
    if (Call.This.Offset && !Call.This.Place->Fixed)
      Now->change(*Call.This.Place).Cells[*Call.This.Offset] = {Self,
                                                                sizeOf(Type)};
  }
  Value Start = Self.plus(0);
  Start.Pointee = Element;
  Start.IsAddress = true;
  StringRef Name = Call.name();
  if (Name == "data" || Name == "front" || Name == "begin" || Name == "cbegin")
    return Start;
  if (Name == "end" || Name == "cend" || Name == "back") {
    Value End = Start.plus(std::nullopt);
    End.IsEnd = Name != "back";
    return End;
  }
  if (Name == "at" || Call.Callee->getOverloadedOperator() == OO_Subscript)
    return Start.plus(integerIn(BytesOf(0)));
  const Term *Bytes = (*Now)[*Self.Place].Bytes;
  if (Name == "size") {
    if (!Bytes)
      Bytes = Now->change(*Self.Place).Bytes =
          Numbers.binary(BO_Mul, Numbers.symbol(), Stride);
    bool IsProduct = Bytes->Is == Term::Kind::Binary && Bytes->Op == BO_Mul &&
                     Bytes->Operands[1] == Stride;
    if (IsProduct || integerIn(Stride) == 1)
      return Value::of(IsProduct ? Bytes->Operands[0] : Bytes);
    return Value::of(Numbers.binary(BO_Div, Bytes, Stride));
  }
  if (Name == "resize" && Element->isArithmeticType()) {
    const Term *Wanted = BytesOf(0);
    Now->clobber(Start);
    Now->change(*Self.Place).Bytes = Wanted;
    if (integerIn(Bytes) == 0 && Call.writtenCount() == 1)
      Now->change(*Self.Place).Others = Rest::Zero;
    return Value();
  }
  return std::nullopt;
}

/// A std::unique_ptr owns its memory as a vector does.
std::optional<Value> Interpreter::callSmartPointer(const Invocation &Call) {
  if (Call.constructs()) {
    Value Given = Call.writtenCount() == 1 ? argument(Call, 0) : Value();
    if (Given.Is != Value::Kind::Pointer ||
        !Call.Arguments[0]->getType()->isPointerType())
      return std::nullopt;
    Given.Is = Value::Kind::Vector;
    return Given;
  }
  QualType Type = Call.Object->getType();
  Value Self =
      load(Call.This, Type->isPointerType() ? Type->getPointeeType() : Type);
  OverloadedOperatorKind Operator = Call.Callee->getOverloadedOperator();
  if (Self.Is != Value::Kind::Vector)
    return std::nullopt;
  if (Operator == OO_Subscript) {
    QualType Pointer = Context.getPointerType(Call.Node.getType());
    return compute(BO_Add, Self, Pointer, argument(Call, 0), Pointer);
  }
  if (Operator == OO_Arrow || Operator == OO_Star || Call.name() == "get")
    return Self.plus(0);
  return std::nullopt;
}

/// The body of std::make_unique is not parsed, so the constructor is told by
/// the number of its parameters.
std::optional<Value> Interpreter::makeSmartPointer(const Invocation &Call) {
  QualType Type =
      Call.Callee->getTemplateSpecializationArgs()->get(0).getAsType();
  if (const ArrayType *Array = Type->getAsArrayTypeUnsafe()) {
    const Term *Count = argument(Call, 0).Number;
    const Term *Stride =
        Numbers.integer(int64_t(sizeOf(Array->getElementType())));
    return Value::startOf(
        *allocate(Count ? Numbers.binary(BO_Mul, Count, Stride) : nullptr,
                  Rest::Zero)
             .Place,
        Value::Kind::Vector);
  }
  const CXXRecordDecl *Class =
      isAggregate(Type) ? Type->getAsCXXRecordDecl() : nullptr;
  SmallVector<const CXXConstructorDecl *> Fitting;
  if (Class)
    llvm::copy_if(Class->ctors(), std::back_inserter(Fitting),
                  [&](const CXXConstructorDecl *Next) {
                    return !Next->isCopyOrMoveConstructor() &&
                           Next->getNumParams() == Call.Values.size();
                  });
  if (Fitting.size() != 1)
    return std::nullopt;
  Invocation Inner{Call.Node, Fitting.front(), allocate(nullptr, Rest::Unknown),
                   nullptr, Call.Arguments};
  for (auto [Index, Parameter] : llvm::enumerate(Inner.Callee->parameters())) {
    QualType Given = Call.Arguments[Index]->getType();
    QualType Wanted = Parameter->getType();
    bool IsSame =
        ASTContext::hasSameUnqualifiedType(Given, Wanted.getNonReferenceType());
    if (IsSame && Wanted->isReferenceType())
      Inner.Values.push_back(Call.Values[Index]);
    else if (IsSame || Wanted->isScalarType())
      Inner.Values.push_back(convert(argument(Call, Index), Given, Wanted));
    else
      return std::nullopt;
  }
  if (!mayEnter(Inner))
    return std::nullopt;
  enter(*Inner.Callee->getDefinition(), &Inner);
  return Value::startOf(*Inner.This.Place, Value::Kind::Vector);
}

std::optional<Value> Interpreter::callString(const Invocation &Call) {
  if (Call.constructs() && Call.writtenCount() == 0)
    return makeText({""});
  if (Call.constructs() && Call.writtenCount() == 1)
    if (const HostText *Known = textOf(argument(Call, 0)))
      return Value::of(*Known);
  if (Call.name() != "c_str" && Call.name() != "data")
    return std::nullopt;
  QualType Type = Call.Object->getType();
  Value Self =
      load(Call.This, Type->isPointerType() ? Type->getPointeeType() : Type);
  return Self.Text && (Call.name() == "c_str" || !Self.Text->Whole)
             ? std::optional(Self)
             : std::nullopt;
}

std::optional<Value> Interpreter::callLibrary(const Invocation &Call) {
  StringRef Name = Call.name();
  Name.consume_front("__builtin_");
  StringRef Class = Call.className();
  if (!Class.empty()) {
    // A copy of an iterator.
    if (Call.constructs() && Class == "__normal_iterator" &&
        Call.writtenCount() == 1)
      return argument(Call, 0);
    const auto *Owner =
        dyn_cast<ClassTemplateSpecializationDecl>(Call.Callee->getParent());
    if (!Owner || !Owner->isInStdNamespace() ||
        (!Call.Object && !Call.constructs()))
      return std::nullopt;
    const TemplateArgument &First = Owner->getTemplateArgs()[0];
    if (Class == "vector" && !First.getAsType()->isBooleanType() &&
        sizeOf(First.getAsType()))
      return callVector(Call, First.getAsType());
    if (Class == "unique_ptr")
      return callSmartPointer(Call);
    if (Class == "basic_string")
      return callString(Call);
    if (Class == "array" && Name == "data")
      return Call.This;
    if (Class == "array" &&
        Call.Callee->getOverloadedOperator() == OO_Subscript) {
      QualType Pointer = Context.getPointerType(First.getAsType());
      return compute(BO_Add, Call.This, Pointer, argument(Call, 0), Pointer);
    }
    if (Class != "basic_istream" || Name != "read")
      return std::nullopt;
    readFile(Call, argument(Call, 0), argument(Call, 1).Number);
    return Call.This;
  }

  size_t Count = Call.Values.size();
  auto Number = [&](size_t Index) {
    const Term *Known = argument(Call, Index).Number;
    return Known ? Known : Numbers.symbol();
  };
  if (Name == "expect" && Count == 2)
    return Call.Values[0];
  if (Count == 1 && (Name == "malloc" || Name == "alloca"))
    return allocate(Number(0), Rest::Indeterminate);
  if (Name == "aligned_alloc" && Count == 2)
    return allocate(Number(1), Rest::Indeterminate);
  if (Name == "calloc" && Count == 2)
    return allocate(Numbers.binary(BO_Mul, Number(0), Number(1)), Rest::Zero);
  if (Name == "free" && Count == 1) {
    access(Call.Values[0], Misuse::Kind::FreedInTransfer);
    return Value();
  }
  if (Name == "realloc" && Count == 2) {
    access(Call.Values[0], Misuse::Kind::FreedInTransfer);
    Now->escape(Call.Values[0]);
    return std::nullopt;
  }
  if ((Name == "fread" && Count == 4) || (Name == "read" && Count == 3)) {
    bool IsStream = Count == 4;
    readFile(Call, Call.Values[IsStream ? 0 : 1],
             IsStream ? Numbers.binary(BO_Mul, Number(1), Number(2))
                      : Number(2));
    return unknown(Call.Node.getType());
  }
  // The result may be used to end the text.
  if (Name.starts_with("str") && Name.contains("chr") && Count)
    Now->escape(Call.Values[0]);
  if (Count == 1 && (Name.starts_with("ceil") || Name.starts_with("floor")))
    return Value::of(Numbers.convert(
        Name[0] == 'c' ? Term::Kind::Ceil : Term::Kind::Floor, Number(0)));
  if (Count == 2 && (Name == "min" || Name == "max") &&
      Call.Node.getType()->isArithmeticType()) {
    const Term *Left = Number(0);
    const Term *Right = Number(1);
    Value Chosen = Value::of(Numbers.select(
        Numbers.binary(Name == "min" ? BO_LT : BO_GT, Left, Right), Left,
        Right));
    if (!Call.Node.isGLValue())
      return Chosen;
    Value Slot = temporary(Call.Node.getType());
    store(Slot, Call.Node.getType(), Chosen);
    return Slot;
  }
  if (!Call.Callee->isInStdNamespace())
    return std::nullopt;
  if (Name == "make_unique")
    return makeSmartPointer(Call);
  if (Count == 1 && (Name == "move" || Name == "forward"))
    return Call.Values[0];
  if (Count == 2 && Name == "swap" &&
      !isAggregate(Call.Arguments[0]->getType())) {
    Value First = argument(Call, 0);
    store(Call.Values[0], Call.Arguments[0]->getType(), argument(Call, 1));
    store(Call.Values[1], Call.Arguments[1]->getType(), First);
    return Value();
  }
  if (Count == 2 && Call.Callee->getOverloadedOperator() == OO_Plus) {
    const HostText *Left = textOf(argument(Call, 0));
    const HostText *Right = textOf(argument(Call, 1));
    if (Left && Right && Left->Whole && Right->Whole &&
        Left->Whole->size() < (1 << 20)) {
      const HostText *Files = filesIn(Call);
      return makeText({*Left->Whole + *Right->Whole,
                       Files ? Files->Files : std::vector<std::string>()});
    }
  }
  return std::nullopt;
}

} // namespace clcheck

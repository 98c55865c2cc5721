#include "Analysis/Host/Execution/Interpreter.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace clcheck {

using Kind = Value::Kind;
using Rest = Contents::Rest;

uint64_t Interpreter::sizeOf(QualType Type) const {
  if (Type->isReferenceType())
    Type = Context.VoidPtrTy;
  if (Type->isIncompleteType() || Type->isFunctionType() ||
      Type->isDependentType() || Type->isPlaceholderType() ||
      !Type->isConstantSizeType())
    return 0;
  return Context.getTypeSizeInChars(Type).getQuantity();
}

bool Interpreter::isAggregate(QualType Type) const {
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (!Record)
    return Type->isArrayType();
  const auto *Class = dyn_cast<CXXRecordDecl>(Record);
  return Record->getDefinition() && !isInBindings(*Record) &&
         (!Class || Host.isUserCode(*Class) || Class->isAggregate());
}

const Region &Interpreter::makeRegion(Region::Kind Is, Contents Held) {
  const Region &Place = Regions.emplace_back(Region{Is});
  if (Now && !Place.isShared())
    Now->change(Place) = std::move(Held);
  return Place;
}

Value Interpreter::temporary(QualType Type) {
  const Term *Bytes =
      sizeOf(Type) ? Numbers.integer(int64_t(sizeOf(Type))) : nullptr;
  if (const VariableArrayType *Array = Context.getAsVariableArrayType(Type);
      Array && sizeOf(Array->getElementType()))
    if (const Term *Count = valueOf(Array->getSizeExpr()).Number)
      Bytes = Numbers.binary(
          BO_Mul, Count,
          Numbers.integer(int64_t(sizeOf(Array->getElementType()))));
  const Region &Place = makeRegion(Region::Kind::Local, {.Bytes = Bytes});
  frame().Locals.push_back(&Place);
  return Value::startOf(Place);
}

bool Interpreter::isNeverChanged(const VarDecl &Variable) const {
  QualType Type = Variable.getType();
  if (Type.isVolatileQualified() || Type->isReferenceType())
    return false;
  if (Type.isConstant(Context))
    return true;
  // Another file would hardly give a string another text.
  bool IsText = Type->isPointerType() && Type->getPointeeType()->isCharType() &&
                Variable.getAnyInitializer() &&
                isa<StringLiteral>(bare(Variable.getAnyInitializer()));
  return (IsText || !Variable.isExternallyVisible()) && !Type->isArrayType() &&
         (Type->isScalarType() || !handleKindOf(Type).empty()) &&
         llvm::none_of(Host.mentionsOf(Variable), [](const Mention *Next) {
           return Next->Name &&
                  (Next->defines() || Next->Does == Mention::Kind::Exposed);
         });
}

void Interpreter::defineGlobal(const VarDecl &Variable, const Region &Place) {
  uint64_t Bytes = sizeOf(Variable.getType());
  Now->change(Place) = {.Others = Rest::Zero,
                        .Bytes =
                            Bytes ? Numbers.integer(int64_t(Bytes)) : nullptr};
  initialize(Value::startOf(Place), Variable.getType(),
             Variable.getAnyInitializer());
}

Value Interpreter::addressOf(const VarDecl &Named) {
  const VarDecl &Variable = *Named.getCanonicalDecl();
  if (const Region *Place = frame().Variables.lookup(&Named))
    return Value::startOf(*Place);
  if (const Region *Place = Globals.lookup(&Variable))
    return Value::startOf(*Place);
  Region &Place = Regions.emplace_back(Region{Region::Kind::Global, &Variable});
  // A lambda has captured it, or a jump has passed over its declaration.
  if (Variable.hasLocalStorage()) {
    Place.Is = Region::Kind::Foreign;
    frame().Variables[&Named] = &Place;
    return Value::startOf(Place);
  }
  Globals[&Variable] = &Place;
  const Expr *Initial = Variable.getAnyInitializer();
  bool IsDefined =
      Initial || Variable.getDefinition() || Variable.getActingDefinition();
  // A static local may be set from the arguments of the first call.
  if (IsDefined && isNeverChanged(Variable) &&
      (!Variable.isStaticLocal() || !Initial ||
       Initial->isEvaluatable(Context) || Variable.getType()->isArrayType())) {
    // Its value is the same whoever asks first.
    llvm::SaveAndRestore Apart(Now, Flow(std::in_place));
    llvm::SaveAndRestore Unnoted(Rehearsals, Rehearsals + 1);
    defineGlobal(Variable, Place);
    Place.Fixed = Now ? (*Now)[Place] : Contents();
  }
  return Value::startOf(Place);
}

Value Interpreter::target(const Value &Pointer) {
  return Pointer.Place ? Pointer.plus(0)
                       : Value::startOf(makeRegion(Region::Kind::Foreign));
}

Value Interpreter::unknown(QualType Type) {
  if (StringRef Handle = Type->isReferenceType() ? "" : handleKindOf(Type);
      !Handle.empty())
    return Value::of(Trace.Objects.emplace_back(
        ApiObject{.Kind = Handle, .IsForeign = true}));
  if (Type->isArithmeticType() || Type->isEnumeralType())
    return Value::of(Numbers.symbol());
  if (Type->isPointerType() || Type->isReferenceType())
    return target({});
  return {};
}

void Interpreter::access(const Value &Address, Misuse::Kind How) {
  if (!Now || !Address.Place)
    return;
  const Region &Place = *Address.Place;
  auto Overlaps = [&](const Transfer &Open) {
    if (Open.Memory.Place != &Place ||
        (How == Misuse::Kind::ReadInTransfer && !Open.WritesHost))
      return false;
    if (How == Misuse::Kind::FreedInTransfer)
      return true;
    if (Open.Memory.Offset == 0 && Open.Bytes &&
        Open.Bytes == (*Now)[Place].Bytes)
      return true;
    // It may be the other half of a double buffer.
    if (!Open.Memory.Offset || !Address.Offset)
      return false;
    int64_t Distance = *Address.Offset - *Open.Memory.Offset;
    return 0 <= Distance && Distance < integerIn(Open.Bytes).value_or(1);
  };
  auto Open = llvm::find_if(Now->Transfers, Overlaps);
  if (Open == Now->Transfers.end())
    return;
  note(How, quoted(Place.Variable, "the host's memory"), Open->Node);
  if (isCertain())
    Now->Transfers.erase(Open);
}

Value Interpreter::load(const Value &Address, QualType Type) {
  if (!Now || !Address.Place)
    return unknown(Type);
  if (isAggregate(Type)) {
    Value Whole = Address;
    Whole.Is = Kind::Record;
    return Whole;
  }
  access(Address, Misuse::Kind::ReadInTransfer);
  const Region &Place = *Address.Place;
  const Contents &Held = (*Now)[Place];
  uint64_t Bytes = sizeOf(Type);
  auto Found =
      Held.Cells.lower_bound(Address.Offset.value_or(0) + int64_t(Bytes));
  bool HasEarlier = Found != Held.Cells.begin();
  if (HasEarlier)
    --Found;
  bool Overlaps = Address.Offset && HasEarlier &&
                  Found->first + int64_t(Found->second.Bytes) > *Address.Offset;
  bool IsExact = Overlaps && Found->first == Address.Offset &&
                 Found->second.Bytes == Bytes &&
                 Found->second.IsReal == Type->isRealFloatingType();
  if (!Address.Offset || (Overlaps && !IsExact)) {
    // It may be any of the handles and pointers there.
    if (!Type->isRealFloatingType())
      Now->escapeContents(Place);
    return unknown(Type);
  }
  Value Result = IsExact ? Found->second.Held : Value();
  if (!IsExact && Held.Others == Rest::Zero && Type->isScalarType()) {
    Result = Value::of(Numbers.integer(0));
  } else if (Result.Is == Kind::Unknown) {
    Result = unknown(Type);
    if (IsExact && Result.Number)
      Result.Number->IsComputed = true;
    name(Result, Address);
    // The next load gets the same.
    if (!Place.Fixed && Bytes && Result.Is != Kind::Unknown)
      Now->change(Place).Cells[*Address.Offset] = {Result, Bytes,
                                                   Type->isRealFloatingType()};
  }
  if (Result.isNull() && Place.Is == Region::Kind::Global && !Result.Source)
    Result.Source = Place.Variable;
  return Result;
}

void Interpreter::name(const Value &Held, const Value &Address) {
  const VarDecl *Variable = Address.Place->Variable;
  if (!Variable || !Variable->getIdentifier() ||
      Address.Place->Is == Region::Kind::Heap ||
      isAggregate(Variable->getType().getNonReferenceType()))
    return;
  if (Held.Place && !Held.Place->Variable &&
      Held.Place->Is != Region::Kind::Local)
    Held.Place->Variable = Variable;
  if (Held.Number && Held.Number->Is == Term::Kind::Symbol &&
      Held.Number->Name.empty() && Variable->getType()->isArithmeticType())
    Held.Number->Name = Variable->getName();
}

void Interpreter::copy(const Value &To, const Value &From, uint64_t Bytes) {
  access(From, Misuse::Kind::ReadInTransfer);
  std::map<int64_t, Contents::Cell> Cells = (*Now)[*From.Place].Cells;
  Now->clobber(To, Bytes);
  if (!To.Offset || !From.Offset || To.Place->Fixed ||
      (*Now)[*To.Place].IsEscaped) {
    Now->escapeContents(*From.Place);
    if (!To.Offset || !From.Offset || To.Place->Fixed)
      return;
  }
  for (const auto &[Offset, Next] : Cells)
    if (Offset >= *From.Offset && Offset + Next.Bytes <= *From.Offset + Bytes) {
      // Two vectors would share their elements.
      if (Next.Held.Is == Kind::Vector)
        Now->escape(Next.Held);
      else
        Now->change(*To.Place).Cells[Offset - *From.Offset + *To.Offset] = Next;
    }
}

void Interpreter::store(const Value &Address, QualType Type, Value Stored) {
  if (!Now)
    return;
  if (!Address.Place || Address.Place->Fixed)
    return Now->escape(Stored);
  const Region &Place = *Address.Place;
  uint64_t Bytes = sizeOf(Type);
  access(Address, Misuse::Kind::ChangedInTransfer);
  // No size or handle is a float or a char.
  if (Place.Is == Region::Kind::Foreign && !Type->isRealFloatingType() &&
      !Type->isCharType())
    Now->clobberEscaped(Place);
  if (Stored.Is == Kind::Record && isAggregate(Type))
    return copy(Address, Stored, Bytes);
  if (Stored.Is == Kind::Unknown)
    Stored = unknown(Type);
  bool IsKept = Address.Offset && Bytes && Stored.Is != Kind::Unknown;
  Rest Others = (*Now)[Place].Others;
  Now->clobber(Address, Bytes);
  if (!IsKept || (*Now)[Place].IsEscaped)
    Now->escape(Stored);
  if (!IsKept)
    return;
  name(Stored, Address);
  Contents &Held = Now->change(Place);
  Held.Cells[*Address.Offset] = {Stored, Bytes, Type->isRealFloatingType()};
  if (Others == Rest::Zero)
    Held.Others = Others;
}

const HostText *Interpreter::textOf(const Value &Given) {
  if (Given.Text || !Now || !Given.Place)
    return Given.Text;
  const HostText *Held = (*Now)[*Given.Place].Text;
  return Held && (Given.Offset == 0 || !Held->Whole) ? Held : nullptr;
}

} // namespace clcheck

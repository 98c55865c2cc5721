#include "Analysis/Proof/SymbolicLaunch.h"

using namespace llvm;

namespace clcheck {

using Op = FactExpression::Op;
using Kind = Quantity::Kind;

IntegerRange rangeOf(const ConstantRange &Machine, bool IsSigned) {
  unsigned Bits = Machine.getBitWidth();
  if (Machine.isEmptySet())
    return IntegerRange::ofType(Bits, IsSigned);
  if (IsSigned)
    return {toInteger(Machine.getSignedMin(), IsSigned),
            toInteger(Machine.getSignedMax(), IsSigned)};
  return {toInteger(Machine.getUnsignedMin(), IsSigned),
          toInteger(Machine.getUnsignedMax(), IsSigned)};
}

static std::string groupsName(unsigned Dimension) {
  return formatv("(global_size({0}) / local_size({0}))", Dimension);
}

/// Ranges that cannot both hold are left to the assumptions to contradict.
static void narrow(IntegerRange &Range, const IntegerRange &Limit) {
  IntegerRange Both = {std::max(Range.Low, Limit.Low),
                       std::min(Range.High, Limit.High)};
  if (Both.Low <= Both.High)
    Range = Both;
}

SymbolicLaunch::SymbolicLaunch(const KernelModel &Model, Algebra &Terms,
                               bool HasGroups, ArrayRef<FactExpression> Further)
    : Model(Model), Terms(Terms), HasGroups(HasGroups),
      Assumptions(Model.Kernel.Facts.Assumptions) {
  append_range(Assumptions, Further);
  readLimits();
  SmallVector<Formula> Holds;
  Polynomial InGroup = 1;
  Polynomial InRange = 1;
  for (unsigned Dimension : seq(3U)) {
    addSizes(Dimension, Holds);
    InGroup = InGroup * localSize(Dimension);
    InRange = InRange * globalSize(Dimension);
  }
  const KernelDescription &Kernel = Model.Kernel;
  if (!Kernel.Facts.LocalSize)
    Holds.push_back(Terms.atLeast(
        toInteger(APInt(64, Kernel.Device.MaxGroupSize), /*IsSigned=*/false),
        InGroup));
  if (!Kernel.Facts.GlobalSize)
    Holds.push_back(Terms.atLeast(int64_t(LargestRange), InRange));
  for (const FactExpression &Condition : Assumptions)
    Holds.push_back(truthOf(Condition));
  Facts = Terms.all(Holds);
}

/// Most assumptions bound one quantity by a number. As its range, that makes
/// constants of some, and spares the proofs most of their steps.
void SymbolicLaunch::readLimits() {
  using Test = FormulaNode::Kind;
  IntegerRange Any = IntegerRange::ofType(LaunchFacts::ArgumentBits, true);
  auto Plain = [&](const Quantity &Named) {
    return Terms.unknown({.Name = "?" + Named.text(), .Range = Any});
  };
  auto Limit = [&](StringRef Name, const IntegerRange &To) {
    narrow(Limits.try_emplace(Name, Any).first->second, To);
  };
  for (const FactExpression &Stated : Assumptions) {
    auto Value =
        Stated.fold<Polynomial>([](int64_t Number) { return Number; }, Plain,
                                std::bind_front(&SymbolicLaunch::apply, this));
    for (Formula Part : conjunctsOf(Terms.unequal(Value, 0))) {
      for (unsigned Dimension : seq(3U))
        if (Part == Terms.equal(Plain({Kind::GlobalSize, "", Dimension}),
                                Plain({Kind::LocalSize, "", Dimension})))
          Limit(groupsName(Dimension), {Integer(1), Integer(1)});
      const Atom *Only = Part->Of.top();
      if (Part->Is > Test::Zero || !StringRef(Only->Name).starts_with("?"))
        continue;
      auto [Sign, Rest] = Part->Of.split(*Only);
      if (!Sign.isConstant() || !Rest.isConstant())
        continue;
      Integer End = (-Rest * Sign).constantTerm();
      bool IsExact = Part->Is == Test::Zero;
      Limit(Only->Name.substr(1), {IsExact || Sign == 1 ? End : Any.Low,
                                   IsExact || Sign == -1 ? End : Any.High});
    }
  }
}

Polynomial SymbolicLaunch::parameter(const Quantity &Named,
                                     IntegerRange Range) {
  std::string Name = Named.text();
  if (auto Stated = Limits.find(Name); Stated != Limits.end())
    narrow(Range, Stated->second);
  Quantities[Name] = Named;
  return Terms.unknown({.Name = Name, .Range = Range, .IsParameter = true},
                       /*IsLate=*/Named.Is == Kind::Length);
}

void SymbolicLaunch::addSizes(unsigned Dimension,
                              SmallVectorImpl<Formula> &Holds) {
  auto RangeOf = [&](Query Asks) {
    return rangeOf(Model.Bounds.ofQuery(Asks, Dimension), /*IsSigned=*/false);
  };
  auto &[Local, Groups, Global] = Sizes[Dimension];
  Global =
      parameter({Kind::GlobalSize, "", Dimension}, RangeOf(Query::GlobalSize));
  IntegerRange Whole = Global.range();
  IntegerRange Range = RangeOf(Query::EnqueuedLocalSize);
  narrow(Range, {Integer(1), Whole.High});
  Local = parameter({Kind::LocalSize, "", Dimension}, Range);
  Range = {ceilDiv(Whole.Low, Local.range().High),
           ceilDiv(Whole.High, Local.range().Low)};
  if (auto Stated = Limits.find(groupsName(Dimension)); Stated != Limits.end())
    narrow(Range, Stated->second);
  Groups = Terms.unknown(
      {.Name = groupsName(Dimension), .Range = Range, .IsParameter = true});
  if (!HasGroups || !Model.Kernel.Facts.hasUniformGroups())
    return;
  if (Whole.isSingle())
    Holds.push_back(Terms.equal(Groups * Local, Global));
  else
    Global = Groups * Local;
  Holds.push_back(Terms.atLeast(Whole.High, Global));
}

Polynomial SymbolicLaunch::argument(const Argument &Passed) {
  const Variable &Declared = Model.Kernel.parameter(Passed);
  assert(Declared.IsInteger && "not a parameter");
  ConstantRange Range =
      Model.Bounds.of(Passed, {Model.Flow.afterPreconditions()});
  if (std::optional<APInt> Stated = Model.Kernel.statedValue(Passed))
    Range = *Stated;
  return parameter({.Name = Declared.Name}, rangeOf(Range, Declared.IsSigned));
}

Polynomial SymbolicLaunch::valueOf(const Quantity &Named) {
  if (Named.Is == Kind::LocalSize)
    return localSize(Named.Dimension);
  if (Named.Is == Kind::GlobalSize)
    return globalSize(Named.Dimension);
  if (uint64_t Stated = Model.Kernel.Facts.SubGroupSize;
      Named.Is == Kind::SubGroupSize)
    return Stated ? int64_t(Stated)
                  : parameter(Named, {Integer(1), Integer(INT32_MAX)});
  const Argument *Passed = Model.Kernel.argumentNamed(Named.Name);
  // A field that did not become an argument is not tied to the kernel's loads.
  if (!Passed)
    return parameter(Named,
                     IntegerRange::ofType(LaunchFacts::ArgumentBits, true));
  if (Named.Is == Kind::Argument)
    return argument(*Passed);
  if (Named.Is != Kind::Length)
    return parameter(Named, {Integer(1), Integer(INT32_MAX)});
  const MemoryObject &Buffer = *Model.Memory.objectAt(*Passed);
  if (Buffer.StatedLength)
    return valueOf(*Buffer.StatedLength);
  return parameter(
      Named,
      {{}, Integer(INT64_MAX / std::max<int64_t>(Buffer.elementSize(), 1))});
}

std::optional<Polynomial> SymbolicLaunch::sizeOf(const MemoryObject &Object) {
  if (Object.Size)
    return toInteger(APInt(64, *Object.Size), /*IsSigned=*/false);
  if (Object.Is != MemoryObject::Kind::Buffer)
    return std::nullopt;
  return valueOf(Quantity{Kind::Length, Object.Declared->Name}) *
         int64_t(Object.elementSize());
}

Formula SymbolicLaunch::test(Op Is, const Polynomial &Left,
                             const Polynomial &Right) {
  switch (Is) {
  case Op::Less:
    return Terms.atLeast(Right, Left + 1);
  case Op::LessEqual:
    return Terms.atLeast(Right, Left);
  case Op::Greater:
    return Terms.atLeast(Left, Right + 1);
  case Op::GreaterEqual:
    return Terms.atLeast(Left, Right);
  case Op::Equal:
    return Terms.equal(Left, Right);
  case Op::Unequal:
    return Terms.unequal(Left, Right);
  case Op::And:
    return Terms.all({Terms.unequal(Left, 0), Terms.unequal(Right, 0)});
  case Op::Or:
    return Terms.any({Terms.unequal(Left, 0), Terms.unequal(Right, 0)});
  default:
    assert(Is == Op::IsPowerOf2 && "unknown operator");
    SmallVector<Formula> Ways;
    for (Integer Power(1); Power <= Left.range().High; Power *= 2)
      Ways.push_back(Terms.equal(Left, Power));
    return Terms.any(Ways);
  }
}

Polynomial SymbolicLaunch::apply(Op Is, const Polynomial &Left,
                                 const Polynomial &Right) {
  auto Bitwise = [&](Atom::Kind Operation) {
    if (Right.isConstant() && Right.constantTerm() >= 0)
      return Terms.bitwise(Operation, Left, Right);
    unsigned Bits = Left.range().hull(Right.range()).signedBits() + 1;
    IntegerRange Unsigned = IntegerRange::ofType(Bits, false);
    return Terms.wrap(Terms.bitwise(Operation, Terms.wrap(Left, Unsigned),
                                    Terms.wrap(Right, Unsigned)),
                      IntegerRange::ofType(Bits, true));
  };
  switch (Is) {
  case Op::Add:
    return Left + Right;
  case Op::Sub:
    return Left - Right;
  case Op::Mul:
    return Left * Right;
  case Op::Div:
    return Terms.quotient(Left, Right);
  case Op::Rem:
    return Left - Right * Terms.quotient(Left, Right);
  case Op::Shl:
    return Left * Terms.power(Right);
  case Op::Shr: {
    Polynomial Divisor = Terms.power(Right);
    return Terms.choose(Terms.atLeast(Left, 0), Terms.quotient(Left, Divisor),
                        Terms.quotient(Left + 1, Divisor) - 1);
  }
  case Op::BitAnd:
    return Bitwise(Atom::Kind::And);
  case Op::BitOr:
    return Bitwise(Atom::Kind::Or);
  case Op::BitXor:
    return Bitwise(Atom::Kind::Xor);
  default:
    return Terms.choose(test(Is, Left, Right), 1, 0);
  }
}

Polynomial SymbolicLaunch::valueOf(const FactExpression &Stated) {
  return Stated.fold<Polynomial>(
      [](int64_t Number) { return Number; },
      [&](const Quantity &Named) { return valueOf(Named); },
      std::bind_front(&SymbolicLaunch::apply, this));
}

Formula SymbolicLaunch::truthOf(const FactExpression &Condition) {
  return Terms.unequal(valueOf(Condition), 0);
}

std::optional<Quantity>
SymbolicLaunch::quantityOf(const Atom &Parameter) const {
  auto Known = Quantities.find(Parameter.Name);
  return Known == Quantities.end() ? std::nullopt
                                   : std::optional(Known->second);
}

} // namespace clcheck

#include "Solver/SmtScript.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace clcheck {

using Kind = Atom::Kind;
using Test = FormulaNode::Kind;

namespace {

class Writer {
public:
  Writer(Algebra &Terms, Theory In) : Terms(Terms), In(In) {}

  SmtScript run(Formula Asserted);

private:
  /// A constant of the script. Bits is its width in the theory of bits.
  struct Symbol {
    std::string Name;
    unsigned Bits = 0;
  };

  std::string number(const Integer &Value, unsigned Bits) const;
  std::string resized(const Symbol &Value, unsigned Bits) const;
  std::string sum(const Polynomial &Sum, unsigned Bits);
  std::string sum(const Polynomial &Sum) { return sum(Sum, bitsOf(Sum)); }
  unsigned bitsOf(const Polynomial &Sum) const {
    return In == Theory::Bits ? std::max(Sum.range().signedBits(), 2U) : 0;
  }
  std::string formula(Formula Condition);
  void assertThat(Formula Holds) {
    if (!Holds->isTrue())
      assertText(formula(Holds));
  }
  void assertText(const Twine &Holds) {
    Script.Text += ("(assert " + Holds + ")\n").str();
  }

  Symbol symbolOf(const Monomial &Product);
  std::string exactProduct(const Monomial &Product, unsigned Bits);
  std::string exponentOf(const Atom &Power, unsigned Bits);
  void define(const Atom &Subject);
  void defineBits(const Atom &Subject);
  void relateProduct(const Monomial &Product);

  Algebra &Terms;
  Theory In;
  SmtScript Script;
  std::map<Monomial, Symbol> Symbols;
  /// Declared, in that order. Their meaning is asserted later.
  std::vector<Monomial> Declared;
  DenseMap<Formula, std::string> Names;
  StringMap<std::vector<const Atom *>> Applications;
  /// For each atom, the other factors of the products that it is in.
  DenseMap<const Atom *, std::vector<Polynomial>> Cofactors;
};

} // namespace

std::string Writer::number(const Integer &Value, unsigned Bits) const {
  if (In == Theory::Bits)
    return formatv("(_ bv{0} {1})", toDecimal(mod(Value, powerOfTwo(Bits))),
                   Bits);
  return Value < 0 ? "(- " + toDecimal(-Value) + ")" : toDecimal(Value);
}

std::string Writer::resized(const Symbol &Value, unsigned Bits) const {
  if (Bits == Value.Bits)
    return Value.Name;
  return Bits < Value.Bits
             ? formatv("((_ extract {0} 0) {1})", Bits - 1, Value.Name).str()
             : formatv("((_ sign_extend {0}) {1})", Bits - Value.Bits,
                       Value.Name);
}

/// Arithmetic that wraps is exact as long as the whole sum fits.
std::string Writer::sum(const Polynomial &Sum, unsigned Bits) {
  std::string Text = number(Sum.constantTerm(), Bits);
  for (const auto &[Of, Factor] : Sum.terms()) {
    if (Of.empty())
      continue;
    std::string Part = resized(symbolOf(Of), Bits);
    if (abs(Factor) != 1)
      Part = formatv("({0} {1} {2})", Bits ? "bvmul" : "*",
                     number(abs(Factor), Bits), Part);
    StringRef Sign = Factor > 0 ? "+" : "-";
    Text = formatv("({0} {1} {2})",
                   Bits ? (Factor > 0 ? "bvadd" : "bvsub") : Sign, Text, Part);
  }
  return Text;
}

std::string Writer::formula(Formula Condition) {
  if (auto Known = Names.find(Condition); Known != Names.end())
    return Known->second;
  if (Condition->isLiteral()) {
    unsigned Bits = bitsOf(Condition->Of);
    StringRef Relation = Condition->Is == Test::Zero ? "=" : "distinct";
    if (Condition->Is == Test::AtLeastZero)
      Relation = Bits ? "bvsge" : ">=";
    return formatv("({0} {1} {2})", Relation, sum(Condition->Of, Bits),
                   number(Integer(0), Bits));
  }
  std::string Body = Condition->Is == Test::All ? "(and true" : "(or false";
  for (Formula Part : Condition->Parts)
    Body += " " + formula(Part);
  std::string Name = "f" + utostr(Names.size());
  Script.Text += "(define-fun " + Name + " () Bool " + Body + "))\n";
  return Names[Condition] = Name;
}

std::string Writer::exponentOf(const Atom &Power, unsigned Bits) {
  Polynomial Clamped =
      Terms.maximum(0, Terms.minimum(Power.Operands[0], Atom::MostExponent));
  return sum(Clamped, Bits);
}

std::string Writer::exactProduct(const Monomial &Product, unsigned Bits) {
  auto *IsPower = find_if(
      Product, [](const Atom *Factor) { return Factor->Is == Kind::Power; });
  const Atom &Last = IsPower == Product.end() ? *Product.back() : **IsPower;
  Monomial Rest = Product;
  Rest.erase(find(Rest, &Last));
  std::string Others = resized(symbolOf(Rest), Bits);
  if (Bits && Last.Is == Kind::Power)
    return formatv("(bvshl {0} {1})", Others, exponentOf(Last, Bits));
  return formatv("({0} {1} {2})", Bits ? "bvmul" : "*", Others,
                 resized(symbolOf({&Last}), Bits));
}

Writer::Symbol Writer::symbolOf(const Monomial &Product) {
  if (auto Known = Symbols.find(Product); Known != Symbols.end())
    return Known->second;
  IntegerRange Range = rangeOf(Product);
  unsigned Bits = bitsOf({Product, Integer(1)});
  std::string Sort = Bits ? "(_ BitVec " + utostr(Bits) + ")" : "Int";
  bool IsExact = Product.size() > 1 && In != Theory::Linear;
  std::string Body = IsExact ? exactProduct(Product, Bits) : "";
  Symbol Made = {"v" + utostr(Symbols.size()), Bits};
  Symbols[Product] = Made;
  Declared.push_back(Product);
  if (IsExact) {
    Script.Text +=
        formatv("(define-fun {0} () {1} {2})\n", Made.Name, Sort, Body);
    return Made;
  }
  Script.Text += formatv("(declare-const {0} {1})\n", Made.Name, Sort);
  assertText(formatv("(and ({0} {1} {2}) ({0} {2} {3}))",
                     Bits ? "bvsle" : "<=", number(Range.Low, Bits), Made.Name,
                     number(Range.High, Bits)));
  return Made;
}

/// What the linear theory knows of a product: that it keeps the order of one
/// factor if the other is the same, as "y * w" does from one row to the next.
void Writer::relateProduct(const Monomial &Product) {
  constexpr size_t MostRivals = 6;
  Polynomial Whole(Product, Integer(1));
  for (const Atom *Factor : Product) {
    Polynomial Rest = Whole.split(*Factor).first;
    std::vector<Polynomial> Rivals = Cofactors[Factor];
    if (Rivals.size() >= MostRivals)
      Rivals.erase(Rivals.begin(), Rivals.end() - MostRivals);
    Rivals.emplace_back(0);
    Cofactors[Factor].push_back(Rest);
    Formula IsNatural = Terms.atLeast(*Factor, 0);
    for (const Polynomial &Rival : Rivals) {
      Polynomial Lead = Rest - Rival;
      assertThat(
          Terms.implies(Terms.equal(Lead, 0), Terms.equal(Lead * *Factor, 0)));
      for (int Sign : {1, -1})
        assertThat(
            Terms.implies(Terms.all({IsNatural, Terms.atLeast(Lead * Sign, 1)}),
                          Terms.atLeast(Lead * *Factor * Sign, *Factor)));
    }
    if (Factor->Range.High - Factor->Range.Low < 4)
      for (Integer Value = Factor->Range.Low; Value <= Factor->Range.High;
           ++Value)
        assertThat(Terms.implies(Terms.equal(*Factor, Value),
                                 Terms.equal(Whole, Rest * Value)));
  }
}

void Writer::defineBits(const Atom &Subject) {
  Symbol Self = symbolOf({&Subject});
  if (Subject.Is == Kind::Power) {
    assertText(formatv("(= {0} (bvshl {1} {2}))", Self.Name,
                       number(Integer(1), Self.Bits),
                       exponentOf(Subject, Self.Bits)));
    return;
  }
  const Polynomial &A = Subject.Operands.front();
  const Polynomial &B = Subject.Operands.back();
  if (Subject.Is == Kind::Wrap) {
    unsigned Bits =
        IntegerRange{{}, Subject.Range.High - Subject.Range.Low}.signedBits() -
        1;
    assertText(formatv("(= {0} {1})", resized(Self, Bits), sum(A, Bits)));
    return;
  }
  StringRef Operation = Subject.Is == Kind::And ? "bvand" : "bvor";
  assertText(
      formatv("(=> {0} (= {1} ({2} {3} {4})))",
              formula(Terms.all({Terms.atLeast(A, 0), Terms.atLeast(B, 0)})),
              Self.Name, Subject.Is == Kind::Xor ? "bvxor" : Operation,
              sum(A, Self.Bits), sum(B, Self.Bits)));
}

void Writer::define(const Atom &Subject) {
  constexpr size_t MostApplications = 8;
  Script.IsLinear &= Subject.Is < Kind::Power;
  if (In == Theory::Bits &&
      (Subject.Is >= Kind::Power || Subject.Is == Kind::Wrap))
    return defineBits(Subject);
  for (const auto &[If, Then] : lemmasOf(Subject)) {
    SmallVector<Formula> Ways = {Terms.atLeast(Then, 0)};
    for (const Polynomial &Premise : If)
      Ways.push_back(Terms.atLeast(-1, Premise));
    assertThat(Terms.any(Ways));
  }
  if (Subject.Operands.empty())
    return;
  const Polynomial &A = Subject.Operands.front();
  const Polynomial &B = Subject.Operands.back();
  switch (Subject.Is) {
  case Kind::Unknown:
    // Equal operands give equal values.
    for (const Atom *Other :
         ArrayRef(Applications[Subject.Name]).take_back(MostApplications)) {
      SmallVector<Formula> Ways = {Terms.equal(Subject, *Other)};
      for (auto [Mine, Theirs] : zip_equal(Subject.Operands, Other->Operands))
        Ways.push_back(Terms.unequal(Mine, Theirs));
      assertThat(Terms.any(Ways));
    }
    Applications[Subject.Name].push_back(&Subject);
    break;
  case Kind::Quotient:
    assertThat(
        Terms.implies(Terms.all({Terms.atLeast(B, 1), Terms.atLeast(-1, A)}),
                      Terms.all({Terms.atLeast(B * Subject, A),
                                 Terms.atLeast(A + B - 1, B * Subject)})));
    break;
  case Kind::Wrap:
    assertText(formatv("(= (mod {0} {1}) 0)", sum(A - Subject),
                       toDecimal(Subject.Range.High - Subject.Range.Low + 1)));
    break;
  case Kind::Minimum:
  case Kind::Maximum:
    assertThat(Terms.any({Terms.equal(Subject, A), Terms.equal(Subject, B)}));
    break;
  case Kind::Choice:
    // Not through Terms, which would turn a test of a flag into its condition.
    for (auto [Value, Case] :
         zip(Subject.Operands,
             std::array{Subject.If, Terms.negate(Subject.If)}))
      assertText(formatv("(=> {0} (= {1} {2}))", formula(Case),
                         sum(Value - Subject),
                         number(Integer(0), bitsOf(Value - Subject))));
    break;
  default:
    break;
  }
}

SmtScript Writer::run(Formula Asserted) {
  assertThat(Asserted);
  // NOLINTNEXTLINE(modernize-loop-convert): definitions declare more.
  for (size_t Next = 0; Next < Declared.size(); ++Next) {
    Monomial Product = Declared[Next];
    if (Product.size() == 1) {
      define(*Product.front());
      continue;
    }
    Script.IsLinear = false;
    uint64_t Gates = 1;
    for (const Atom *Factor : Product)
      Gates = SaturatingMultiply<uint64_t>(
          Gates, Factor->Is == Kind::Power ? 2 : Factor->Range.signedBits());
    Script.Gates = SaturatingAdd(Script.Gates, Gates);
    if (In == Theory::Linear)
      relateProduct(Product);
  }
  return std::move(Script);
}

SmtScript scriptOf(Algebra &Terms, Formula Asserted, Theory In) {
  return Writer(Terms, In).run(Asserted);
}

} // namespace clcheck

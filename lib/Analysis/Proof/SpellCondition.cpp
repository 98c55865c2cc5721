#include "Analysis/Proof/SymbolicLaunch.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

using Test = FormulaNode::Kind;

std::string SymbolicLaunch::spellOperand(const Polynomial &Sum) const {
  std::string Text = spell(Sum);
  bool IsEnclosed = Sum.top() && Sum == *Sum.top();
  return StringRef(Text).contains(' ') && !IsEnclosed ? "(" + Text + ")" : Text;
}

std::string SymbolicLaunch::spell(const Atom &Factor) const {
  if (Factor.Is == Atom::Kind::Unknown)
    return Factor.Name;
  std::string First = spellOperand(Factor.Operands.front());
  if (Factor.Is == Atom::Kind::Quotient)
    return formatv("({0} / {1})", First, spellOperand(Factor.Operands.back()));
  if (Factor.Is == Atom::Kind::Power)
    return formatv("(1 << {0})", First);
  assert(Factor.Is == Atom::Kind::Wrap && "not a parameter");
  return formatv("({0} & {1})", First, toDecimal(Factor.Range.High));
}

/// Of one term with a positive coefficient.
std::string SymbolicLaunch::spellTerm(Polynomial Term) const {
  SmallVector<std::string> Factors;
  for (unsigned Dimension : seq(3U)) {
    while (!globalSize(Dimension).isConstant() &&
           globalSize(Dimension) != localSize(Dimension)) {
      auto [Times, Rest] = Term.divide(globalSize(Dimension));
      if (!Rest.isZero())
        break;
      Factors.push_back(formatv("global_size({0})", Dimension));
      Term = Times;
    }
  }
  const auto &[Of, Factor] = Term.terms().front();
  for (const Atom *Next : reverse(Of))
    Factors.push_back(spell(*Next));
  if (Factor != 1 || Factors.empty())
    Factors.insert(Factors.begin(), toDecimal(Factor));
  return join(Factors, " * ");
}

std::string SymbolicLaunch::spell(const Polynomial &Sum) const {
  std::string Text;
  for (bool IsAdded : {true, false}) {
    for (const auto &[Of, Factor] : Sum.terms()) {
      if ((Factor > 0) != IsAdded)
        continue;
      if (!Text.empty())
        Text += IsAdded ? " + " : " - ";
      else if (!IsAdded)
        Text += "-";
      Text += spellTerm({Of, abs(Factor)});
    }
  }
  return Text.empty() ? "0" : Text;
}

std::string SymbolicLaunch::spell(Formula Condition) const {
  assert(Condition->IsParametric && !Condition->isTrue());
  if (!Condition->isLiteral()) {
    SmallVector<std::string> Parts;
    for (Formula Part : Condition->Parts)
      Parts.push_back(Part->isLiteral() ? spell(Part)
                                        : "(" + spell(Part) + ")");
    return join(Parts, Condition->Is == Test::All ? " && " : " || ");
  }
  Polynomial Whole = Condition->Of;
  if (const Atom *Top = Whole.top(); Whole.terms().size() >= 2) {
    // The forms that a remainder and a mask take as polynomials.
    const Atom *Next =
        Whole.terms()[1].Of.empty() ? Top : Whole.terms()[1].Of[0];
    if (Top->Is == Atom::Kind::Quotient && Condition->Is == Test::AtLeastZero &&
        Top->Operands[0].isNonNegative() &&
        Whole == Top->Operands[1] * *Top - Top->Operands[0])
      return formatv("{0} % {1} == 0", spellOperand(Top->Operands[0]),
                     spellOperand(Top->Operands[1]));
    if (Top->Is == Atom::Kind::Wrap && Next->Is == Atom::Kind::Wrap &&
        Top->Operands == Next->Operands && Condition->Is != Test::AtLeastZero &&
        Whole == Polynomial(*Top) - *Next)
      return formatv("({0} & {1}) {2} 0", spellOperand(Top->Operands[0]),
                     toDecimal(abs(Top->Range.High - Next->Range.High)),
                     Condition->Is == Test::Zero ? "==" : "!=");
  }
  // Count work-items, and not groups of a fixed size.
  for (unsigned Dimension : seq(3U))
    if (const Atom *Groups = groups(Dimension).top();
        Groups && localSize(Dimension).isConstant() &&
        Whole.isParallelTo(-Polynomial(*Groups)))
      Whole = Whole * localSize(Dimension);
  // A length stands alone on the left. Else each side has what is added there.
  std::optional<Quantity> Top = quantityOf(*Whole.top());
  bool IsLength = Top && Top->Is == Quantity::Kind::Length;
  Polynomial Left;
  for (const auto &[Of, Factor] : Whole.terms())
    if (!Of.empty() && (IsLength ? Of[0] == Whole.top() : Factor > 0))
      Left = Left + Polynomial(Of, Factor);
  Polynomial Right = Left - Whole;
  StringRef Relation = Condition->Is == Test::Zero ? "==" : "!=";
  if (Condition->Is != Test::AtLeastZero)
    return formatv("{0} {1} {2}", spell(Left), Relation, spell(Right));
  Polynomial Constant = Whole.constantTerm();
  if (!IsLength && (Left.isZero() || Whole.constantTerm() > INT16_MAX) &&
      !Right.isConstant())
    return formatv("{0} <= {1}", spell(Constant - Whole), spell(Constant));
  if (!IsLength && Right.constantTerm() == 1 && !Right.isConstant())
    return formatv("{0} > {1}", spell(Left), spell(Right - 1));
  return formatv("{0} >= {1}", spell(Left), spell(Right));
}

} // namespace clcheck

#include "Core/FactExpression.h"
#include "Support/Text.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

using Op = FactExpression::Op;

bool parseNumber(StringRef Text, uint64_t &Number) {
  Text = Text.trim();
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  return !Text.getAsInteger(Radix, Number);
}

static constexpr std::pair<StringLiteral, Quantity::Kind> Functions[] = {
    {"len", Quantity::Kind::Length},
    {"width", Quantity::Kind::Width},
    {"height", Quantity::Kind::Height},
    {"local_size", Quantity::Kind::LocalSize},
    {"global_size", Quantity::Kind::GlobalSize},
    {"sub_group_size", Quantity::Kind::SubGroupSize}};

std::string Quantity::text() const {
  bool IsSize = Is == Kind::LocalSize || Is == Kind::GlobalSize;
  for (auto [Function, Of] : Functions)
    if (Of == Is)
      return formatv("{0}({1})", Function, IsSize ? utostr(Dimension) : Name);
  return Name;
}

namespace {
struct Infix {
  StringLiteral Spelling;
  Op Is;
  unsigned Precedence;
};
} // namespace

/// Longer spellings come first.
static constexpr Infix Infixes[] = {
    {"||", Op::Or, 1},        {"&&", Op::And, 2},
    {"==", Op::Equal, 6},     {"!=", Op::Unequal, 6},
    {"<=", Op::LessEqual, 7}, {">=", Op::GreaterEqual, 7},
    {"<<", Op::Shl, 8},       {">>", Op::Shr, 8},
    {"|", Op::BitOr, 3},      {"^", Op::BitXor, 4},
    {"&", Op::BitAnd, 5},     {"<", Op::Less, 7},
    {">", Op::Greater, 7},    {"+", Op::Add, 9},
    {"-", Op::Sub, 9},        {"*", Op::Mul, 10},
    {"/", Op::Div, 10},       {"%", Op::Rem, 10}};

class FactExpression::Parser {
public:
  Parser(StringRef Text, bool IsCondition)
      : Rest(Text), IsCondition(IsCondition) {
    Result.Text = Text.trim();
  }

  std::optional<FactExpression> run() {
    if (!parseChain(0, 0) || !Rest.trim().empty())
      return std::nullopt;
    return Result;
  }

private:
  bool take(StringRef Spelling) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Spelling);
  }

  StringRef takeWord() {
    Rest = Rest.ltrim();
    StringRef Word = Rest.take_while(
        [](char C) { return isAlnum(C) || StringRef("_.[]").contains(C); });
    Rest = Rest.drop_front(Word.size());
    return Word;
  }

  bool emit(Token Next) {
    Result.Postfix.push_back(std::move(Next));
    return true;
  }

  /// Follows the opening parenthesis.
  bool parseCall(StringRef Function, unsigned Depth) {
    using Kind = Quantity::Kind;
    if (Function == "pow2")
      return parseChain(0, Depth + 1) && take(")") && emit({}) &&
             emit({Op::IsPowerOf2});
    Quantity Named;
    for (auto [Known, Of] : Functions)
      if (Known == Function)
        Named.Is = Of;
    StringRef Word = takeWord();
    bool IsValid = Named.Is != Kind::Argument &&
                   Word.empty() == (Named.Is == Kind::SubGroupSize);
    if (Named.Is == Kind::LocalSize || Named.Is == Kind::GlobalSize)
      IsValid = !Word.getAsInteger(10, Named.Dimension) && Named.Dimension < 3;
    else
      Named.Name = Word;
    return IsValid && take(")") && emit({Op::Quantity, 0, Named});
  }

  bool parseOperand(unsigned Depth) {
    constexpr unsigned MaxDepth = 32;
    if (Depth > MaxDepth)
      return false;
    if (take("("))
      return parseChain(0, Depth + 1) && take(")");
    if (IsCondition && take("-"))
      return emit({}) && parseOperand(Depth + 1) && emit({Op::Sub});
    if (IsCondition && take("!"))
      return parseOperand(Depth + 1) && emit({}) && emit({Op::Equal});
    StringRef Word = takeWord();
    if (Word.empty())
      return false;
    if (IsCondition && take("("))
      return parseCall(Word, Depth);
    if (!isDigit(Word.front()))
      return emit({Op::Quantity, 0, {.Name = Word.str()}});
    uint64_t Number = 0;
    return parseNumber(Word.rtrim("uUlL"), Number) && Number <= INT64_MAX &&
           emit({Op::Number, static_cast<int64_t>(Number)});
  }

  bool parseChain(unsigned Above, unsigned Depth) {
    if (!parseOperand(Depth))
      return false;
    while (true) {
      const Infix *Next = find_if(Infixes, [&](const Infix &Known) {
        return Rest.ltrim().starts_with(Known.Spelling) &&
               (IsCondition || Known.Is <= Op::Div);
      });
      if (Next == std::end(Infixes) || Next->Precedence <= Above)
        return true;
      take(Next->Spelling);
      if (!parseChain(Next->Precedence, Depth))
        return false;
      emit({Next->Is});
    }
  }

  StringRef Rest;
  bool IsCondition;
  FactExpression Result;
};

Expected<FactExpression> FactExpression::parseLength(StringRef Text) {
  if (std::optional<FactExpression> Parsed = Parser(Text, false).run())
    return *Parsed;
  return failure("'{0}' is not a length; use numbers, argument names, "
                 "+ - * / and parentheses",
                 Text);
}

Expected<FactExpression> FactExpression::parseCondition(StringRef Text) {
  if (std::optional<FactExpression> Parsed = Parser(Text, true).run())
    return *Parsed;
  return failure("'{0}' is not a condition; use C's operators on numbers, "
                 "argument names, local_size(D), global_size(D), "
                 "sub_group_size(), len(BUFFER), width(IMAGE), height(IMAGE) "
                 "and pow2(X)",
                 Text);
}

/// As wide as it needs to be.
using Exact = std::optional<APInt>;

static Exact truth(bool Holds) { return APInt(2, Holds); }

static Exact apply(Op Is, const Exact &Left, const Exact &Right) {
  if (Is == Op::And || Is == Op::Or)
    for (const Exact &Side : {Left, Right})
      if (Side && Side->isZero() == (Is == Op::And))
        return truth(Is == Op::Or);
  if (!Left || !Right)
    return std::nullopt;
  unsigned Width =
      Left->getSignificantBits() + Right->getSignificantBits() + 64;
  APInt A = Left->sextOrTrunc(Width);
  APInt B = Right->sextOrTrunc(Width);
  switch (Is) {
  case Op::Add:
    return A + B;
  case Op::Sub:
    return A - B;
  case Op::Mul:
    return A * B;
  case Op::Div:
    return B.isZero() ? Exact() : A.sdiv(B);
  case Op::Rem:
    return B.isZero() ? Exact() : A.srem(B);
  case Op::Shl:
    return B.uge(64) ? Exact() : A.shl(B);
  case Op::Shr:
    return B.uge(64) ? Exact() : A.ashr(B);
  case Op::BitAnd:
    return A & B;
  case Op::BitOr:
    return A | B;
  case Op::BitXor:
    return A ^ B;
  case Op::Less:
    return truth(A.slt(B));
  case Op::LessEqual:
    return truth(A.sle(B));
  case Op::Greater:
    return truth(A.sgt(B));
  case Op::GreaterEqual:
    return truth(A.sge(B));
  case Op::Equal:
    return truth(A == B);
  case Op::Unequal:
    return truth(A != B);
  case Op::And:
  case Op::Or:
    return truth(Is == Op::And);
  case Op::IsPowerOf2:
    return truth(A.isPowerOf2());
  case Op::Number:
  case Op::Quantity:
    break;
  }
  llvm_unreachable("not an operator");
}

static std::optional<int64_t> compute(const FactExpression &Whole,
                                      FactExpression::Lookup ValueOf,
                                      function_ref<void(int64_t)> Visit) {
  auto Noted = [&](Exact Part) {
    if (Part && Part->isSignedIntN(64))
      Visit(Part->getSExtValue());
    return Part;
  };
  auto Number = [&](std::optional<int64_t> Value) {
    return Noted(Value ? APInt(64, *Value, /*isSigned=*/true) : Exact());
  };
  Exact Result = Whole.fold<Exact>(
      Number, [&](const Quantity &Named) { return Number(ValueOf(Named)); },
      [&](Op Is, const Exact &Left, const Exact &Right) {
        return Noted(apply(Is, Left, Right));
      });
  return Result ? Result->trySExtValue() : std::nullopt;
}

std::optional<int64_t> FactExpression::evaluate(Lookup ValueOf) const {
  return compute(*this, ValueOf, [](int64_t) {});
}

std::vector<int64_t> FactExpression::partialValues(Lookup ValueOf) const {
  std::vector<int64_t> Values;
  compute(*this, ValueOf, [&](int64_t Part) { Values.push_back(Part); });
  return Values;
}

std::vector<Quantity> FactExpression::quantities() const {
  std::vector<Quantity> Named;
  for (const Token &Next : Postfix)
    if (Next.Is == Op::Quantity)
      Named.push_back(Next.Named);
  return Named;
}

} // namespace clcheck

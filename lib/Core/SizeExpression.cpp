#include "Core/SizeExpression.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"

using namespace llvm;

namespace clcheck {

bool parseNumber(StringRef Text, uint64_t &Number) {
  Text = Text.trim();
  unsigned Radix = Text.consume_front_insensitive("0x") ? 16 : 10;
  return !Text.getAsInteger(Radix, Number);
}

bool SizeExpression::parseOperand(StringRef &Rest, unsigned Depth) {
  constexpr unsigned MaxDepth = 32;
  Rest = Rest.ltrim();
  if (Rest.consume_front("("))
    return Depth < MaxDepth && parseChain(Rest, "+-", Depth + 1) &&
           Rest.consume_front(")");
  StringRef Word =
      Rest.take_while([](char C) { return isAlnum(C) || C == '_'; });
  Rest = Rest.drop_front(Word.size());
  if (Word.empty())
    return false;
  if (!isDigit(Word.front())) {
    Postfix.push_back({.Name = Word.str()});
    return true;
  }
  uint64_t Number = 0;
  if (!parseNumber(Word, Number) || Number > INT64_MAX)
    return false;
  Postfix.push_back({.Number = static_cast<int64_t>(Number)});
  return true;
}

bool SizeExpression::parseChain(StringRef &Rest, StringRef Operators,
                                unsigned Depth) {
  for (char Pending = 0;; Rest = Rest.drop_front()) {
    if (!(Operators == "+-" ? parseChain(Rest, "*/", Depth)
                            : parseOperand(Rest, Depth)))
      return false;
    if (Pending)
      Postfix.push_back({.Operator = Pending});
    Rest = Rest.ltrim();
    if (Rest.empty() || !Operators.contains(Rest.front()))
      return true;
    Pending = Rest.front();
  }
}

Expected<SizeExpression> SizeExpression::parse(StringRef Text) {
  SizeExpression Result;
  Result.Text = Text.trim();
  StringRef Rest = Text;
  if (!Result.parseChain(Rest, "+-", 0) || !Rest.empty())
    return failure("'{0}' is not a length; use numbers, argument names, "
                   "+ - * / and parentheses",
                   Text);
  return Result;
}

std::optional<int64_t> SizeExpression::evaluate(
    function_ref<std::optional<int64_t>(StringRef)> Lookup) const {
  using Number = std::optional<int64_t>;
  auto Apply = [](char Operator, Number Left, Number Right) -> Number {
    if (!Left || !Right)
      return std::nullopt;
    switch (Operator) {
    case '+':
      return checkedAdd(*Left, *Right);
    case '-':
      return checkedSub(*Left, *Right);
    case '*':
      return checkedMul(*Left, *Right);
    default:
      return *Right > 0 ? Number(*Left / *Right) : std::nullopt;
    }
  };
  return fold<Number>([](int64_t Value) { return Number(Value); }, Lookup,
                      Apply);
}

std::vector<StringRef> SizeExpression::names() const {
  std::vector<StringRef> Names;
  for (const Token &Next : Postfix)
    if (!Next.Name.empty())
      Names.emplace_back(Next.Name);
  return Names;
}

} // namespace clcheck

#include "Frontend/Strings/Constants.h"

using namespace llvm;

namespace clcheck {

/// Whether the name between two tokens may get a value there.
static bool isBound(const HostToken &Before, const HostToken &After,
                    StringSyntax Syntax) {
  bool IsInList = Before == "(" || Before == ",";
  if (After.spelling().ends_with("="))
    // Python's keyword argument binds nothing here.
    return !is_contained({"==", "!=", "<=", ">="}, After.spelling()) &&
           !(Syntax == StringSyntax::Python && IsInList);
  if (Syntax == StringSyntax::Python)
    return is_contained({"as", "for", "global", "lambda"}, Before.spelling()) ||
           After == "in" || (After == ":" && (IsInList || Before == ";"));
  // A declaration, as of a parameter.
  return Before.isName() && Before != "return" &&
         is_contained({",", ")", ":", ";"}, After.spelling());
}

StringSet<> constantNames(ArrayRef<HostToken> Tokens, StringSyntax Syntax) {
  const HostToken End = HostToken::punctuation(";");
  StringMap<unsigned> Bindings;
  StringSet<> Names;
  // Python has no constants. A float of C is not printed as it is written.
  bool IsConstant = false;
  bool IsFloat = false;
  for (auto [Index, Next] : enumerate(Tokens)) {
    if (is_contained({";", "{", "}", "("}, Next.spelling()))
      IsConstant = IsFloat = false;
    IsConstant |= Next == "const" || Next == "constexpr";
    IsFloat |= Next == "float" || Next == "double";
    if (!Next.isName() ||
        !isBound(Index ? Tokens[Index - 1] : End,
                 Index + 1 < Tokens.size() ? Tokens[Index + 1] : End, Syntax))
      continue;
    if (++Bindings[Next.spelling()] == 1 && !IsFloat &&
        (IsConstant || Syntax == StringSyntax::Python))
      Names.insert(Next.spelling());
    else
      Names.erase(Next.spelling());
  }
  return Names;
}

} // namespace clcheck

#include "Frontend/Strings/Evaluate.h"
#include "Frontend/Strings/Evaluator.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck {
namespace strings {

Value *Evaluator::lookUp(StringRef Name) {
  for (StringMap<Value> &Scope : reverse(Scopes))
    if (auto Found = Scope.find(Name); Found != Scope.end())
      return &Found->second;
  return nullptr;
}

void Evaluator::forget(StringRef Name) {
  for (StringMap<Value> &Scope : Scopes)
    if (auto Found = Scope.find(Name); Found != Scope.end())
      Found->second = Found->second.isString()
                          ? Value{.Is = Kind::String,
                                  .Text = Found->second.Text,
                                  .At = Found->second.At,
                                  .IsStale = true}
                          : Value();
}

/// For a statement that is no assignment: it may change what it names, and a
/// method may change any attribute.
void Evaluator::escape(ArrayRef<HostToken> Statement) {
  for (auto [Name, Next] : zip(Statement, drop_begin(Statement))) {
    if (Name.spelling().starts_with("self.") && Next == "(")
      for (StringMap<Value> &Scope : Scopes)
        for (auto &[Other, Bound] : Scope)
          Bound.HasEscaped |= Other.starts_with("self.");
    Value *Bound = Name.isName() ? lookUp(Name.spelling()) : nullptr;
    if (!Bound)
      continue;
    Bound->HasEscaped = true;
    if (Bound->Is == Kind::Items && (Next == "." || Next == "["))
      forget(Name.spelling());
    else if (Bound->Is == Kind::Items)
      Bound->Items.push_back({.At = Name.Value.placeOf(0)});
  }
}

/// After the block, an outer variable may have either value.
void Evaluator::assign(StringRef Name, Value New, bool IsDeclared) {
  if (Value *Old = lookUp(Name);
      Old && Old->Text && Old->Text->IsUsed && Old->Text->Name == Name)
    Old->Text->Name.clear();
  if (New.isString() && New.Text->Name.empty())
    New.Text->Name = Name;
  if (New.Is == Kind::Number && !Constants.contains(Name))
    New = {};
  if (!IsDeclared)
    forget(Name);
  New.HasEscaped = false;
  if (!IsConditional)
    Scopes.back()[Name] = std::move(New);
}

/// After the block, an outer variable has a hole in place of what was added.
void Evaluator::append(StringRef Name, const Value &More) {
  Value *Bound = lookUp(Name);
  if (!More.isString() && !(Bound && Bound->isString()))
    return forget(Name);
  Value Old = Bound ? *Bound : Value{.At = More.At};
  auto Extended = [&](const Value &By) {
    Entry *Sum =
        Old.IsStale || Old.HasEscaped
            ? Pool.sum({entryOf(Old), entryOf({.At = More.At}), entryOf(By)})
            : Pool.sum({entryOf(Old), entryOf(By)});
    Sum->Name = Name;
    return string(Sum);
  };
  if (Old.Text && Old.Text->Name == Name)
    Old.Text->Name.clear();
  Value Now = Extended(More);
  if (Bound && (IsConditional || !Scopes.back().contains(Name)))
    *Bound = Extended({.At = More.At});
  if (!IsConditional)
    Scopes.back()[Name] = Now;
}

bool Evaluator::assignment(bool IsDeclared) {
  StringRef Name = peek().spelling();
  size_t Length = 1;
  // C's "text[]", and the type that Rust and Python put after the name.
  if (peek(1) == "[" && IsDeclared)
    Length = peek(2) == "]" ? 3 : 4;
  else if (peek(1) == ":" && Syntax != StringSyntax::C && !IsConditional)
    while (!is_contained({"=", ";", "{", "(", ","}, peek(Length).spelling()))
      ++Length;
  StringRef Operator = peek(Length).spelling();
  if (Operator == "=" ||
      (Operator == "(" && IsDeclared && peek(2).isString()) ||
      (Operator == "{" && IsDeclared && peek(2).isString())) {
    skip(Length + (Operator == "="));
    assign(Name, wholeExpression(), IsDeclared);
    return true;
  }
  if (Operator == "+=" || Operator == "<<") {
    skip(Length + 1);
    SaveAndRestore Shown(IsInMessage,
                         is_contained({"cout", "cerr", "clog"}, Name));
    Value More = wholeExpression();
    if (!IsInMessage)
      append(Name, More);
    return true;
  }
  if (Operator == "." && peek(3) == "(" &&
      is_contained({"append", "push", "push_back", "push_str"},
                   peek(2).spelling())) {
    skip(4);
    Value More = items(")").item("0");
    Value *Bound = lookUp(Name);
    if (!Bound || Bound->Is != Kind::Items) {
      if (Bound && Bound->isString())
        append(Name, More);
      return true;
    }
    bool IsCertain = !IsConditional && Scopes.back().contains(Name);
    Bound->Items.push_back(IsCertain ? More : Value{.At = More.At});
    return true;
  }
  if (Operator == ",")
    forget(Name);
  return false;
}

/// Parameters and loop variables hide what has their names.
void Evaluator::openBlock(ArrayRef<HostToken> Head) {
  Scopes.emplace_back();
  if (Head.empty() || is_contained({"if", "elif", "else", "switch", "while"},
                                   Head[0].spelling()))
    return;
  for (auto [Name, Next] : zip(Head, Head.drop_front())) {
    if (Name.isName() &&
        is_contained({",", ")", "=", ":", "[", "in"}, Next.spelling()))
      Scopes.back()[Name.spelling()] = {};
    if (Next == "in")
      break;
  }
}

void Evaluator::statement() {
  ArrayRef<HostToken> Start = Rest;
  IsConditional = is_contained(
      {"if", "elif", "else", "for", "while", "case", "try", "except", "with"},
      peek().spelling());
  // A string that stands alone in Python is documentation.
  if (Syntax == StringSyntax::Python && !ReadsDocumentation &&
      peek().isString() && (peek(1) == ";" || peek(1) == "}"))
    skip();
  bool Assigns = false;
  while (!is_contained({";", "{", "}"}, peek().spelling())) {
    ArrayRef<HostToken> Before = Start.drop_back(Rest.size());
    if (peek().isName() && peek(1) == "::") {
      // It is in the place of the name that it qualifies.
      skip(2);
      continue;
    }
    StringRef Last = Before.empty() ? "" : Before.back().spelling();
    bool IsDeclared =
        Syntax != StringSyntax::Python && !IsConditional && !Before.empty() &&
        (Before.back().isName() || is_contained({"*", "&", ">", "::"}, Last));
    // In Python's "a, b = 1, 2", b does not get the value that follows.
    IsConditional |= Last == "," && Syntax == StringSyntax::Python;
    if (peek().isName() && Last != "." && assignment(IsDeclared)) {
      Assigns = true;
      continue;
    }
    size_t Left = Rest.size();
    // A type, or a word such as "return".
    if (!peek().isName() ||
        is_contained({"(", ".", "!", "+", "%", "<<"}, peek(1).spelling()))
      if (peek() != "*" && peek() != "&" && peek() != "return")
        expression();
    skip(Rest.size() == Left);
  }
  if (!Assigns && peek() != "{")
    escape(Start.drop_back(Rest.size()));
  if (peek() == "{")
    openBlock(Start.drop_back(Rest.size()));
  else if (peek() == "}" && Scopes.size() > 1)
    Scopes.pop_back();
  skip();
}

void Evaluator::run() {
  while (!Rest.empty())
    statement();
}

} // namespace strings

void evaluate(ArrayRef<HostToken> Tokens, StringSyntax Syntax,
              StringPool &Into) {
  strings::Evaluator(Tokens, Syntax, Into).run();
}

} // namespace clcheck

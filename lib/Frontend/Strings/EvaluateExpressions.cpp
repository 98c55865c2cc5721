#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Strings/Evaluator.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace clcheck::strings {

std::optional<MappedText> Evaluator::textOf(const Value &Given) const {
  if (Given.Is != Kind::String && Given.Is != Kind::Number)
    return std::nullopt;
  Given.Text->IsUsed |= !IsInMessage;
  return Given.Text->text();
}

Entry *Evaluator::entryOf(const Value &Given) {
  return Given.Is == Kind::String || Given.Is == Kind::Number
             ? Given.Text
             : Pool.add(holeAt(Given.At));
}

Value Evaluator::join(const Value &List, const Value &Separator) {
  if (List.Is != Kind::Items || IsInMessage)
    return {};
  SmallVector<Entry *> Parts;
  for (const Value &Item : List.Items) {
    if (!Parts.empty() && Separator.isString())
      Parts.push_back(Separator.Text);
    Parts.push_back(entryOf(Item));
  }
  return string(Pool.sum(Parts));
}

Value Evaluator::fill(const Value &Template, FieldSyntax Fields,
                      const Value &Arguments) {
  if (!Template.isString() || IsInMessage)
    return {};
  Template.Text->IsUsed = true;
  return string(
      Pool.add(fillFields(Template.Text->text(), Fields, [&](StringRef Key) {
        Value Given = Arguments.item(Key);
        // Rust's format! takes any name that it is not given from around it.
        if (const Value *Bound = lookUp(Key);
            Bound && (Arguments.Is == Kind::Variables ||
                      (Syntax == StringSyntax::Rust && Given.Key.empty())))
          Given = *Bound;
        return textOf(Given);
      })));
}

Value Evaluator::call(StringRef Function, const Value &Arguments) {
  Value First = Arguments.item("0");
  if (is_contained({"dedent", "Template", "from", "new", "str", "string",
                    "string_view", "to_string", "indoc", "c_str", "move"},
                   Function) &&
      Arguments.Items.size() == 1)
    return First.Is == Kind::Number ? string(First.Text) : First;
  if (is_contained({"locals", "globals", "vars"}, Function))
    return {Kind::Variables};
  if (Function == "dict")
    return Arguments;
  if (Function == "concat")
    return join(Arguments, {});
  if (Function == "format" || Function == "formatdoc") {
    Value Others = Arguments;
    for (Value &Next : Others.Items)
      if (unsigned Position = 0; to_integer(Next.Key, Position))
        Next.Key = Position ? utostr(Position - 1) : "";
    return fill(First, FieldSyntax::Braces, Others);
  }
  if (Value Source = Arguments.item("1"); Syntax == StringSyntax::Python &&
                                          Function == "Program" &&
                                          Source.isString())
    return {Kind::Program, Source.Text};
  return {};
}

Value Evaluator::method(const Value &Object, StringRef Name,
                        const Value &Arguments) {
  Value First = Arguments.item("0");
  if (Object.Is == Kind::Program && Name == "build") {
    Value Options =
        First.Is == Kind::Unknown ? Arguments.item("options") : First;
    if (Options.Is == Kind::Items)
      Options = join(Options, string(Pool.add({" "})));
    std::optional<MappedText> Text =
        Arguments.Items.empty() ? MappedText() : textOf(Options);
    Object.Text->Builds.push_back(Text && !StringRef(Text->Text).contains(Hole)
                                      ? std::optional(Text->Text)
                                      : std::nullopt);
    return {};
  }
  if (Object.Is == Kind::Items && (Name == "join" || Name == "concat"))
    return join(Object, First);
  if (!Object.isString())
    return Object.Is == Kind::Unknown && Name != "format"
               ? call(Name, Arguments)
               : Value();
  if (Name == "join")
    return join(First, Object);
  if (Name == "format")
    return fill(Object, FieldSyntax::Braces,
                First.Is == Kind::Variables ? First : Arguments);
  if (is_contained({"substitute", "safe_substitute", "render"}, Name)) {
    Value Filled = fill(Object, FieldSyntax::Dollar,
                        First.Is == Kind::Unknown ? Arguments : First);
    // Mako and Jinja do more than that, so the result is not certain.
    return Name == "render"
               ? join({.Is = Kind::Items, .Items = {Filled, {.At = Object.At}}},
                      {})
               : Filled;
  }
  if (Name == "replace" && Arguments.Items.size() == 2 && First.isString() &&
      First.Text->Size && !IsInMessage) {
    Object.Text->IsUsed = true;
    return string(
        Pool.add(replaceAll(Object.Text->text(), First.Text->text().Text,
                            textOf(Arguments.item("1")))));
  }
  return is_contained({"as_ref", "as_str", "c_str", "clone", "data", "decode",
                       "encode", "expect", "into", "lstrip", "rstrip", "str",
                       "strip", "to_owned", "to_string", "trim", "unwrap"},
                      Name)
             ? Object
             : Value();
}

/// The opening bracket has been taken.
Value Evaluator::items(StringRef Closer) {
  Value List{Kind::Items};
  for (unsigned Position = 0; !Rest.empty() && !take(Closer);) {
    bool IsKeyed = (peek().isName() && peek(1) == "=") ||
                   (peek().isString() && peek(1) == ":");
    std::string Key = IsKeyed ? peek().Value.Text : utostr(Position++);
    skip(IsKeyed ? 2 : 0);
    List.Items.emplace_back(wholeExpression()).Key = Key;
    // A bracket that does not match comes of an #if.
    if (!take(",") && !take(";") && peek() != Closer)
      break;
  }
  return List;
}

static bool showsMessage(StringRef Function) {
  static const Regex Words(
      "print|^log|^(debug|info|warn|warning|panic|assert.*)$|error|exception",
      Regex::IgnoreCase);
  return Words.match(Function);
}

Value Evaluator::named() {
  while (peek(1) == "::" && peek(2).isName())
    skip(2);
  StringRef Name = peek().spelling();
  skip();
  if (peek() == "!" && is_contained({"(", "["}, peek(1).spelling()))
    skip();
  if (Name == "vec" && take("["))
    return items("]");
  if (take("(")) {
    SaveAndRestore Shown(IsInMessage, IsInMessage || showsMessage(Name));
    return call(Name, items(")"));
  }
  if (Name == "endl")
    return string(Pool.add({"\n"}));
  const Value *Bound = lookUp(Name);
  if (Bound && Bound->IsStale)
    return string(Pool.sum({Bound->Text, entryOf({.At = Bound->At})}));
  return Bound ? *Bound : Value();
}

/// An array of C is mostly the lines or the parts of one program. It may also
/// be several programs, or a table of names and sources.
static bool isOneSource(const Value &List) {
  bool HasPart = false;
  for (const Value &Item : List.Items) {
    if (!Item.isString())
      continue;
    std::string Text = Item.Text->text().Text;
    StringRef Read = Text;
    HasPart |= Read.count('{') != Read.count('}') ||
               (Read.find_first_of(";#") != StringRef::npos &&
                kernelHeads(Text).empty());
  }
  return HasPart;
}

Value Evaluator::literals() {
  SmallVector<Entry *> Parts;
  for (; peek().isString(); skip()) {
    Value Next = string(Pool.add(peek().Value));
    Parts.push_back(
        entryOf(peek().Is == HostToken::Kind::String
                    ? Next
                    : fill(Next, FieldSyntax::Braces, {Kind::Variables})));
  }
  return string(Parts.size() == 1 ? Parts[0] : Pool.sum(Parts));
}

Value Evaluator::primary() {
  while (is_contained({"&", "**", "mut", "@"}, peek().spelling()))
    skip();
  if (peek().isName())
    return named();
  if (endsExpression())
    return {};
  if (peek().isString())
    return literals();
  const HostToken &First = peek();
  skip();
  if (First.Is == HostToken::Kind::Number)
    return {Kind::Number, Pool.add(First.Value)};
  if (First == "[")
    return items("]");
  if (First == "{") {
    Value List = items("}");
    erase_if(List.Items,
             [](const auto &Item) { return Item.Is == Kind::Number; });
    if (List.Items.size() == 1)
      return List.Items[0];
    return isOneSource(List) ? join(List, {}) : Value();
  }
  if (First != "(")
    return {};
  Value List = items(")");
  return List.Items.size() == 1 && List.Items[0].Key == "0" ? List.Items[0]
                                                            : List;
}

Value Evaluator::operand() {
  constexpr unsigned MostNesting = 200;
  SaveAndRestore Inner(Nesting, Nesting + 1);
  Location At = peek().Value.placeOf(0);
  if (Nesting > MostNesting) {
    skip();
    return {};
  }
  Value Result = primary();
  while (true) {
    if (take("[")) {
      items("]");
      Result = {};
    } else if ((peek() == "." || peek() == "->") && peek(1).isName()) {
      StringRef Name = peek(1).spelling();
      skip(2);
      SaveAndRestore Shown(IsInMessage, IsInMessage || showsMessage(Name));
      Result = take("(") ? method(Result, Name, items(")")) : Value();
    } else {
      break;
    }
  }
  Result.At = std::move(At);
  return Result;
}

Value Evaluator::expression() {
  // In C, only a macro can stand next to a literal.
  auto IsAdjacent = [&](const Value &Last) {
    if (peek().isString())
      return Last.isString() || Syntax == StringSyntax::C;
    return Syntax == StringSyntax::C && Last.isString() &&
           (peek().isName() || peek().Is == HostToken::Kind::Unknown);
  };
  auto Term = [&] {
    Value Parts{Kind::Items};
    do
      Parts.Items.push_back(operand());
    while (IsAdjacent(Parts.Items.back()));
    Value Result = Parts.Items.size() == 1 ? Parts.Items[0] : join(Parts, {});
    while (is_contained({"%", "*", "/", "-"}, peek().spelling())) {
      bool Fills = peek() == "%";
      skip();
      Value Given = operand();
      if (Given.Is != Kind::Items && Given.Is != Kind::Variables) {
        Given.Key = "0";
        Given = {.Is = Kind::Items, .Items = {Given}};
      }
      Location At = Result.At;
      Result = Fills ? fill(Result, FieldSyntax::Percent, Given) : Value();
      Result.At = At;
    }
    return Result;
  };
  Value Sum{Kind::Items};
  do
    Sum.Items.push_back(Term());
  while (take("+") || take("<<"));
  if (Sum.Items.size() == 1)
    return Sum.Items[0];
  return any_of(Sum.Items, std::mem_fn(&Value::isString)) ? join(Sum, {})
                                                          : Value();
}

/// One with an operator that is not followed, such as "a ? b : c", is unknown.
Value Evaluator::wholeExpression() {
  Value Result = expression();
  Location At = Result.At;
  for (; !endsExpression() && !(peek() == "{" && !Nesting);
       Result = {.At = At}) {
    // Neither "else" nor a cast is a macro.
    skip(peek().isName() && peek(1).isString());
    expression();
  }
  return Result;
}

} // namespace clcheck::strings

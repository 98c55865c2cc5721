#include "Frontend/Strings/HostTokens.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

using Kind = HostToken::Kind;

static bool isInName(char Next) {
  return isAlnum(Next) || Next == '_' || !isASCII(Next);
}

namespace {

/// It knows literals, comments and blocks, and takes the rest on trust.
class ScriptLexer {
public:
  ScriptLexer(const Program &Source, bool IsPython)
      : File(Source.File), Lines(Source.Text), Rest(Lines.text()),
        IsPython(IsPython) {}

  std::vector<HostToken> run();

private:
  size_t offset() const { return Lines.text().size() - Rest.size(); }
  Location here() const {
    auto [Line, Column] = Lines.placeOf(offset());
    return {File, Line, Column};
  }
  void emit(StringRef Spelling) {
    Tokens.push_back(HostToken::punctuation(Spelling));
  }
  bool skipLineEnd() {
    return Rest.consume_front("\r\n") || Rest.consume_front("\n") ||
           Rest.consume_front("\r");
  }
  bool skipComment();
  void startLine();
  bool lexString();
  void lexEscape(MappedText &Value);
  void lexContents(StringRef Closer, bool IsRaw, Kind Is);
  void lexWord();
  void lexPunctuation();
  void stringify();

  std::string File;
  SourceText Lines;
  StringRef Rest;
  bool IsPython;
  std::vector<HostToken> Tokens;
  SmallVector<size_t> Indents = {0};
  /// For each open bracket, the token after it and its offset.
  SmallVector<std::pair<size_t, size_t>> Brackets;
};

} // namespace

bool ScriptLexer::skipComment() {
  if (Rest.starts_with(IsPython ? "#" : "//")) {
    Rest =
        Rest.drop_until([](char Next) { return Next == '\n' || Next == '\r'; });
    return true;
  }
  if (IsPython || !Rest.consume_front("/*"))
    return false;
  // Rust's comments nest.
  for (int Depth = 1; Depth && !Rest.empty();)
    if (Rest.consume_front("/*"))
      ++Depth;
    else if (Rest.consume_front("*/"))
      --Depth;
    else
      Rest = Rest.drop_front();
  return true;
}

void ScriptLexer::startLine() {
  size_t Indent = Rest.size() - Rest.ltrim(" \t\f").size();
  Rest = Rest.drop_front(Indent);
  if (Rest.empty() || StringRef("#\r\n").contains(Rest.front()))
    return;
  if (Indent > Indents.back()) {
    Indents.push_back(Indent);
    return emit("{");
  }
  emit(";");
  for (; Indent < Indents.back(); Indents.pop_back())
    emit("}");
}

/// Only kernels' text matters, so what is beyond ASCII becomes a '?'.
void ScriptLexer::lexEscape(MappedText &Value) {
  Location At = here();
  Rest = Rest.drop_front();
  if (skipLineEnd()) {
    if (!IsPython)
      Rest = Rest.ltrim();
    return;
  }
  unsigned Code = '\\';
  auto TakeNumber = [&](size_t Digits, unsigned Radix) {
    StringRef Written = Rest.take_front(Digits).take_while(
        [&](char Next) { return hexDigitValue(Next) < Radix; });
    Rest = Rest.drop_front(Written.size());
    if (Written.getAsInteger(Radix, Code) || Code > 127)
      Code = '?';
  };
  if (size_t Index = Rest.empty() ? StringRef::npos
                                  : StringRef("abfnrtv\\'\"").find(Rest[0]);
      Index != StringRef::npos) {
    Code = static_cast<unsigned char>("\a\b\f\n\r\t\v\\'\""[Index]);
    Rest = Rest.drop_front();
  } else if (Rest.consume_front("x")) {
    TakeNumber(2, 16);
  } else if (!IsPython && Rest.consume_front("u{")) {
    TakeNumber(6, 16);
    Rest.consume_front("}");
  } else if (Rest.consume_front("u")) {
    TakeNumber(4, 16);
  } else if (!Rest.empty() && hexDigitValue(Rest[0]) < 8) {
    TakeNumber(IsPython ? 3 : 1, 8);
  }
  // The terminator that a C interface needs is no part of the source.
  if (Code)
    Value.append({std::string(1, static_cast<char>(Code)), {{0, At}}});
}

void ScriptLexer::lexContents(StringRef Closer, bool IsRaw, Kind Is) {
  MappedText Value;
  bool EndsWithLine = IsPython && Closer.size() == 1;
  for (bool IsInStep = false; !Rest.empty() && !Rest.consume_front(Closer);) {
    if (!IsRaw && Rest.front() == '\\') {
      lexEscape(Value);
      IsInStep = false;
      continue;
    }
    if (EndsWithLine && StringRef("\r\n").contains(Rest.front()))
      break;
    if (!std::exchange(IsInStep, true))
      Value.append({"", {{0, here()}}});
    if (skipLineEnd()) {
      Value.Text += '\n';
      IsInStep = false;
      continue;
    }
    // In Python's raw strings, a backslash stays and still guards a quote.
    size_t Length =
        IsPython && (Rest.starts_with("\\\\") ||
                     Rest.starts_with({'\\' + Closer.take_front().str()}))
            ? 2
            : 1;
    Value.Text += Rest.take_front(Length);
    Rest = Rest.drop_front(Length);
  }
  Tokens.push_back({Is, std::move(Value)});
}

bool ScriptLexer::lexString() {
  StringRef Prefix = Rest.take_front(2).take_while([&](char Next) {
    return StringRef(IsPython ? "rRbBfFuU" : "rbc").contains(Next);
  });
  StringRef After = Rest.drop_front(Prefix.size());
  bool IsRaw = Prefix.contains_insensitive('r');
  StringRef Hashes = After.take_while(
      [&](char Next) { return IsRaw && !IsPython && Next == '#'; });
  After = After.drop_front(Hashes.size());
  if (!After.starts_with("\"") && !(IsPython && After.starts_with("'")))
    return false;
  bool IsTriple =
      IsPython && (After.starts_with(R"(""")") || After.starts_with("'''"));
  StringRef Quotes = After.take_front(IsTriple ? 3 : 1);
  Rest = After.drop_front(Quotes.size());
  lexContents((Quotes + Hashes).str(), IsRaw,
              Prefix.contains_insensitive('f') ? Kind::FormatString
                                               : Kind::String);
  return true;
}

void ScriptLexer::lexWord() {
  bool IsNumber = isDigit(Rest.front());
  // An attribute of self is used like a variable.
  size_t Start = Rest.starts_with("self.") ? 5 : 0;
  StringRef Word = Rest.take_front(
      Start + Rest.drop_front(Start)
                  .take_while([&](char Next) {
                    return isInName(Next) || (IsNumber && Next == '.');
                  })
                  .size());
  Kind Is = Kind::Name;
  if (IsNumber)
    Is = Word.find_first_not_of(IsPython ? "0123456789." : "0123456789") ==
                 StringRef::npos
             ? Kind::Number
             : Kind::Unknown;
  Tokens.push_back({Is, {Word.str(), {{0, here()}}}});
  Rest = Rest.drop_front(Word.size());
}

/// Replaces the tokens of stringify!(...), whose last bracket comes next.
void ScriptLexer::stringify() {
  auto [First, Begin] = Brackets.pop_back_val();
  Tokens.resize(First - 3);
  MappedText Value;
  StringRef After = Rest.drop_front();
  size_t End = offset();
  for (Rest = Lines.text().drop_front(Begin); offset() < End;) {
    StringRef Line =
        Rest.take_front(std::min(Rest.find('\n'), End - offset() - 1) + 1);
    Value.append({Line.str(), {{0, here()}}});
    Rest = Rest.drop_front(Line.size());
  }
  Tokens.push_back({Kind::String, std::move(Value)});
  Rest = After;
}

void ScriptLexer::lexPunctuation() {
  // Rust's '"' and '\'' are characters, and 'a is a lifetime.
  if (Rest.starts_with("'\\") || Rest.substr(2).starts_with("'"))
    if (Rest.starts_with("'")) {
      Rest = Rest.substr(Rest[1] == '\\' ? 3 : 2).split('\'').second;
      return Tokens.push_back({});
    }
  StringRef Spelling = Rest.take_front();
  if (is_contained({"::", "<<", "->", "=>", "**"}, Rest.take_front(2)) ||
      (StringRef("+-*/%&|^<>=!").contains(Rest[0]) &&
       Rest.substr(1).starts_with("=")))
    Spelling = Rest.take_front(2);
  if (StringRef("([{").contains(Rest[0])) {
    Brackets.emplace_back(Tokens.size() + 1, offset() + 1);
  } else if (StringRef(")]}").contains(Rest[0]) && !Brackets.empty()) {
    size_t First = Brackets.back().first;
    if (First >= 3 && Tokens[First - 3] == "stringify" &&
        Tokens[First - 2] == "!")
      return stringify();
    Brackets.pop_back();
  }
  Rest = Rest.drop_front(Spelling.size());
  if (IsPython && (Spelling == "{" || Spelling == "}"))
    Spelling = Spelling == "{" ? "(" : ")";
  emit(Spelling);
}

std::vector<HostToken> ScriptLexer::run() {
  while (!Rest.empty()) {
    if (skipLineEnd()) {
      if (IsPython && Brackets.empty())
        startLine();
    } else if (Rest.consume_front("\\")) {
      skipLineEnd();
    } else if (isSpace(Rest.front())) {
      Rest = Rest.drop_front();
    } else if (!skipComment() && !lexString()) {
      isInName(Rest.front()) ? lexWord() : lexPunctuation();
    }
  }
  return std::move(Tokens);
}

HostTokens scriptTokens(const Program &File, StringSyntax Syntax) {
  assert(Syntax == StringSyntax::Python || Syntax == StringSyntax::Rust);
  return {ScriptLexer(File, Syntax == StringSyntax::Python).run()};
}

} // namespace clcheck

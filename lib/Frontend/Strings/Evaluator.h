#ifndef CLCHECK_FRONTEND_STRINGS_EVALUATOR_H
#define CLCHECK_FRONTEND_STRINGS_EVALUATOR_H

#include "Frontend/Strings/Constants.h"
#include "Frontend/Strings/Evaluate.h"
#include "Frontend/Strings/Templates.h"
#include "llvm/ADT/StringMap.h"

namespace clcheck::strings {

using Entry = StringPool::Entry;

struct Value {
  enum class Kind : uint8_t {
    Unknown,
    String,
    Number,
    /// A list, a dictionary or a call's arguments.
    Items,
    /// Python's locals().
    Variables,
    /// PyOpenCL's Program, of which Text is the source.
    Program,
  };

  Kind Is = Kind::Unknown;
  Entry *Text = nullptr;
  std::vector<Value> Items;
  /// As an item of another: its key, or else its position.
  std::string Key;
  /// Where the expression begins.
  Location At;
  /// For a variable's string: a branch may have replaced it; or code that is
  /// not followed has had it, and may have added to it.
  bool IsStale = false, HasEscaped = false;

  bool isString() const { return Is == Kind::String; }
  Value item(llvm::StringRef Wanted) const {
    auto Found = llvm::find_if(
        Items, [&](const Value &Next) { return Next.Key == Wanted; });
    return Found == Items.end() ? Value() : *Found;
  }
};

using Kind = Value::Kind;

/// Evaluate.cpp follows statements and variables, and EvaluateExpressions.cpp
/// computes the values.
class Evaluator {
public:
  Evaluator(llvm::ArrayRef<HostToken> Tokens, StringSyntax Syntax,
            StringPool &Pool)
      : Rest(Tokens), Syntax(Syntax), Pool(Pool) {}

  void run();

private:
  const HostToken &peek(size_t Ahead = 0) const {
    static const HostToken End = HostToken::punctuation(";");
    return Ahead < Rest.size() ? Rest[Ahead] : End;
  }
  void skip(size_t Count = 1) {
    Rest = Rest.drop_front(std::min(Count, Rest.size()));
  }
  bool take(llvm::StringRef Spelling) {
    bool IsNext = peek() == Spelling;
    skip(IsNext);
    return IsNext;
  }
  bool endsExpression() const {
    return llvm::is_contained({";", ",", ")", "]", "}"}, peek().spelling());
  }

  Value *lookUp(llvm::StringRef Name);
  void forget(llvm::StringRef Name);
  void escape(llvm::ArrayRef<HostToken> Statement);
  void assign(llvm::StringRef Name, Value New, bool IsDeclared);
  void append(llvm::StringRef Name, const Value &More);
  void openBlock(llvm::ArrayRef<HostToken> Head);
  void statement();
  bool assignment(bool IsDeclared);

  Value wholeExpression();
  Value expression();
  Value operand();
  Value primary();
  Value literals();
  Value named();
  Value items(llvm::StringRef Closer);
  Value call(llvm::StringRef Function, const Value &Arguments);
  Value method(const Value &Object, llvm::StringRef Name,
               const Value &Arguments);

  static Value string(Entry *Text) { return {Kind::String, Text}; }
  std::optional<MappedText> textOf(const Value &Given) const;
  Entry *entryOf(const Value &Given);
  Value join(const Value &List, const Value &Separator);
  Value fill(const Value &Template, FieldSyntax Fields, const Value &Arguments);

  llvm::ArrayRef<HostToken> Rest;
  StringSyntax Syntax;
  StringPool &Pool;
  llvm::SmallVector<llvm::StringMap<Value>> Scopes = {{}};
  llvm::StringSet<> Constants = constantNames(Rest, Syntax);
  bool ReadsDocumentation = llvm::is_contained(Rest, "__doc__");
  /// The statement runs only under a condition, though it is in no block.
  bool IsConditional = false;
  /// What is made here is shown to people, and is no later form of a kernel.
  bool IsInMessage = false;
  unsigned Nesting = 0;
};

} // namespace clcheck::strings

#endif

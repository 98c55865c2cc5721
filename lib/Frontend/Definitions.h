#ifndef CLCHECK_FRONTEND_DEFINITIONS_H
#define CLCHECK_FRONTEND_DEFINITIONS_H

#include "clang/Basic/SourceLocation.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallString.h"
#include <functional>

namespace clang {
class Decl;
class FunctionDecl;
class IdentifierInfo;
class MacroInfo;
class Preprocessor;
class Token;
} // namespace clang

namespace clcheck {

/// What the tokens of a function definition tell, be its body parsed or not.
struct Definition {
  clang::FunctionDecl *Function = nullptr;
  /// Of its text, its tokens, its macros, the heads of the definitions that it
  /// names, and all else before it. Where it stands in its file plays no part.
  uint64_t Fingerprint = 0;
  size_t Tokens = 0;
  /// The identifiers in its body.
  std::vector<const clang::IdentifierInfo *> Names;
  clang::SourceLocation End;
  /// Its body is empty in the AST.
  bool IsSkipped = false;
  /// Clang has warned about it, or it holds a pragma that the parser must see.
  bool NeedsParsing = false;
};

/// Whether to skip the body of the definition that follows these.
using BodyFilter = std::function<bool(llvm::ArrayRef<Definition> Earlier)>;

/// Splits the tokens of a program in OpenCL C into its function definitions and
/// the rest.
class DefinitionRecorder {
public:
  /// Settings is all besides tokens that governs how they are parsed.
  DefinitionRecorder(const clang::Preprocessor &Lexed, llvm::StringRef Settings,
                     BodyFilter Skips);

  /// A token on its way to the parser.
  void seeToken(const clang::Token &Next);
  void seeExpansion(const clang::Token &Name, const clang::MacroInfo &Macro);
  /// Lines that #if leaves out.
  void seeSkippedCode();
  void beginPragma() { InPragma = true; }
  /// Any token that the preprocessor keeps to itself.
  void seeHiddenToken(const clang::Token &Next) {
    if (InPragma)
      seePragmaToken(Next);
  }
  /// The parser stands at the opening brace. True if it is to skip the body.
  bool beginBody(clang::FunctionDecl &Function);
  /// The parser is through with a declaration at program scope, and has given
  /// that many warnings in all.
  void endDeclaration(const clang::Decl *Declared, unsigned Warnings);
  /// Gives each skipped function its empty body.
  void finish(unsigned Warnings);

  /// In source order.
  llvm::ArrayRef<Definition> definitions() const { return All; }
  /// The fingerprint of all that is no function definition, or defines a type
  /// too.
  uint64_t context() const { return Context; }
  /// Whether what Clang says about one place may depend on a body elsewhere, as
  /// with a function that nothing uses. Optional warnings all count as such.
  bool hasRemoteWarnings() const { return HasRemoteWarnings; }
  /// Whether a function may be called by way of a block or an alias, which
  /// Definition::Names does not show.
  bool hasHiddenCalls() const { return HasHiddenCalls; }

private:
  void seePragmaToken(const clang::Token &Next);
  void watchForTypes(const clang::Token &Next);
  void closeSpelling(clang::SourceLocation End);
  void endDefinition(clang::SourceLocation End);
  void addToContext(llvm::SmallVectorImpl<char> &Text);

  const clang::Preprocessor &Lexed;
  BodyFilter Skips;
  std::vector<Definition> All;
  uint64_t Context;
  llvm::DenseMap<const clang::IdentifierInfo *, uint64_t> Heads;
  unsigned WarningsBefore = 0;
  bool HasRemoteWarnings = false, HasHiddenCalls = false;
  llvm::DenseMap<const clang::MacroInfo *, uint64_t> MacroHashes;
  llvm::SmallString<64> Pragma;
  bool InPragma = false;

  // Of the declaration that is being read.
  llvm::SmallString<0> Spelled;
  clang::SourceLocation Begin;
  unsigned Depth = 0;
  /// Of the macros that have been expanded.
  uint64_t Expansions = 0;
  /// A brace would now open a struct, a union or an enum.
  bool FollowsTag = false;
  bool DefinesType = false;
  std::optional<Definition> Open;
  llvm::SmallSetVector<const clang::IdentifierInfo *, 8> Names;
};

} // namespace clcheck

#endif

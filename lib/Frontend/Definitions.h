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
class Preprocessor;
class Token;
} // namespace clang

namespace clcheck {

/// What the tokens of a function definition tell, be its body parsed or not.
struct Definition {
  clang::FunctionDecl *Function = nullptr;
  /// Of its text, its tokens, the heads of the definitions that it names, and
  /// all else before it. Where it stands in its file plays no part.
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
  /// The fingerprint of all that is no definition.
  uint64_t context() const { return Context; }
  /// Whether Clang has warned about the program as a whole, as of a function
  /// that nothing uses. A body that was skipped might have changed that.
  bool hasLateWarnings() const { return HasLateWarnings; }

private:
  void seePragmaToken(const clang::Token &Next);
  void endDefinition(clang::SourceLocation End);
  void addToContext(llvm::SmallVectorImpl<char> &Text);

  const clang::Preprocessor &Lexed;
  BodyFilter Skips;
  std::vector<Definition> All;
  uint64_t Context;
  llvm::DenseMap<const clang::IdentifierInfo *, uint64_t> Heads;
  unsigned WarningsBefore = 0;
  bool HasLateWarnings = false;
  llvm::SmallString<64> Pragma;
  bool InPragma = false;

  // Of the declaration that is being read.
  llvm::SmallString<0> Spelled;
  clang::SourceLocation Begin;
  unsigned Depth = 0;
  std::optional<Definition> Open;
  llvm::SmallSetVector<const clang::IdentifierInfo *, 8> Names;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_SERVER_CLANG_TARGET_H
#define CLCHECK_SERVER_CLANG_TARGET_H

#include "Frontend/ParsedProgram.h"
#include "Server/Queries.h"

namespace clang {
class Expr;
class MacroInfo;
class NamedDecl;
} // namespace clang

namespace clcheck {

/// What the word under the cursor stands for. Any of the pointers may be null.
struct Target {
  clang::SourceLocation At;
  size_t Begin = 0, End = 0;
  const clang::NamedDecl *Declared = nullptr;
  /// The expression that names it there.
  const clang::Expr *Use = nullptr;
  const clang::MacroInfo *Macro = nullptr;
  /// For the name in an #include, the file.
  std::string Included;
};

/// Invalid if the program does not read the file that is asked about.
clang::FileID fileOf(const Question &Asked, const ParsedProgram &Parsed);

Target targetAt(const Question &Asked, const ParsedProgram &Parsed);

} // namespace clcheck

#endif

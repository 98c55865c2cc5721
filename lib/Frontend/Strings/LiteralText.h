#ifndef CLCHECK_FRONTEND_STRINGS_LITERALTEXT_H
#define CLCHECK_FRONTEND_STRINGS_LITERALTEXT_H

#include "Core/TextMap.h"

namespace clang {
class Preprocessor;
class SourceLocation;
class StringLiteral;
} // namespace clang

namespace clcheck {

/// A literal's text, and where each of its bytes is written: in adjacent and
/// raw literals, and in the argument of a macro that turns it into a string.
MappedText textOf(const clang::StringLiteral &Literal,
                  clang::Preprocessor &Lexed);

/// The same for the one token at a place.
MappedText textOfToken(clang::SourceLocation At, clang::Preprocessor &Lexed);

} // namespace clcheck

#endif

#ifndef CLCHECK_FRONTEND_MISSINGNAMES_H
#define CLCHECK_FRONTEND_MISSINGNAMES_H

#include "Frontend/ParsedProgram.h"

namespace clcheck {

/// A name that a program uses and that nothing defines.
struct MissingName {
  /// What its uses make it seem.
  enum class Kind : uint8_t {
    Number,
    /// It is divided by a constant, or shifted down.
    Dividend,
    /// Of a case.
    Label,
    /// All of a subscript, or a dimension for a work-item function.
    Index,
    /// Of an array.
    Length,
    /// All that stands in an initialiser's braces.
    Elements,
    Type,
    Qualifier,
    Function,
    /// A function of one argument.
    Conversion,
    /// It is pasted together, and stands nowhere in the text.
    Pasted,
  };

  std::string Name;
  Kind Is = Kind::Number;
  /// The first error about it.
  const CompilerDiagnostic *First = nullptr;

  /// Such as "a type".
  llvm::StringRef description() const;
};

/// In the order of their first uses. A variable that is lost only because its
/// type is missing does not count, nor does a name that an extension provides
/// or for which there is better advice.
std::vector<MissingName> findMissingNames(const ParsedProgram &Parsed);

} // namespace clcheck

#endif

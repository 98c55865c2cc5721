#ifndef CLCHECK_FRONTEND_STRINGS_TEMPLATES_H
#define CLCHECK_FRONTEND_STRINGS_TEMPLATES_H

#include "Core/TextMap.h"

namespace clcheck {

/// Stands in a text for a part that is only known as the host runs. Its place
/// is that of the field or operand.
inline constexpr char Hole = '\x01';

MappedText holeAt(Location At);

enum class FieldSyntax : uint8_t {
  /// "%d" and "%(name)s"
  Percent,
  /// "{}", "{0}" and "{name}"
  Braces,
  /// "$name" and "${name}"
  Dollar,
};

/// The text for a field's name or position; empty if it is not known.
using FieldValues =
    llvm::function_ref<std::optional<MappedText>(llvm::StringRef Key)>;

/// A field with a width or a conversion becomes a hole too.
MappedText fillFields(const MappedText &Template, FieldSyntax Syntax,
                      FieldValues Values);

/// Old must not be empty. With no New, there are holes in its place.
MappedText replaceAll(const MappedText &Text, llvm::StringRef Old,
                      const std::optional<MappedText> &New);

/// Blanks the holes without which the rest is still a program, though it may
/// lack names: those in comments and between declarations, and each #define and
/// #pragma that has one.
MappedText withoutOuterHoles(MappedText Source);

/// Whether source that does not compile shows signs of being a template, or a
/// piece of something longer.
bool seemsUnfinished(const std::string &Source);

} // namespace clcheck

#endif

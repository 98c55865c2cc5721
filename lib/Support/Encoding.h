#ifndef CLCHECK_SUPPORT_ENCODING_H
#define CLCHECK_SUPPORT_ENCODING_H

// The only code that knows how text is stored.

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace clcheck {

/// A file's bytes as a compiler is to see them: UTF-16 becomes UTF-8, and a
/// byte order mark and the NULs or Ctrl-Z that some tools leave at the end are
/// dropped. Other bytes stay, since they may stand in a string literal.
std::string decodeText(llvm::StringRef Bytes);

/// The inverse: Text in the encoding of Original, and with its ending.
std::string encodeLike(llvm::StringRef Text, llvm::StringRef Original);

/// Whether decodeText cannot make text of them.
bool isBinary(llvm::StringRef Bytes);

/// Text that is not UTF-8 is taken to be Latin-1.
std::string asUtf8(llvm::StringRef Text);

/// The inverse; empty if Latin-1 lacks one of the characters.
std::optional<std::string> asLatin1(llvm::StringRef Text);

/// For text from an editor, which counts a byte order mark as a column.
std::string blankByteOrderMark(llvm::StringRef Text);

} // namespace clcheck

#endif

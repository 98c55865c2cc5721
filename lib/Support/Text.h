#ifndef CLCHECK_SUPPORT_TEXT_H
#define CLCHECK_SUPPORT_TEXT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"
#include <string>

namespace clcheck {

/// Text that is safe on a terminal: control characters and bytes that are not
/// UTF-8 become <XX>.
std::string printable(llvm::StringRef Text);

/// Whether it is a name in C.
bool isIdentifier(llvm::StringRef Text);

/// Whether all of Name matches a pattern with *, ? and [...], as in a shell.
bool matchesGlob(llvm::StringRef Name, llvm::StringRef Pattern);

/// The same in every run and on every machine.
uint64_t hashOf(llvm::StringRef Text);

/// The candidate that Name is probably a misspelling of, or empty.
llvm::StringRef closestName(llvm::StringRef Name,
                            llvm::ArrayRef<llvm::StringRef> Candidates);

/// "; did you mean 'x'?", or empty.
std::string didYouMean(llvm::StringRef Name,
                       llvm::ArrayRef<llvm::StringRef> Candidates);

/// "1 file", "2 files".
std::string counted(uint64_t Count, llvm::StringRef Noun);

/// "a", "a and b", "a, b and c".
std::string listed(llvm::ArrayRef<std::string> Items);

template <typename... Ts>
llvm::Error failure(const char *Format, Ts &&...Values) {
  return llvm::createStringError(
      llvm::formatv(Format, std::forward<Ts>(Values)...).str());
}

} // namespace clcheck

#endif

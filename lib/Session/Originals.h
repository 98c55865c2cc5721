#ifndef CLCHECK_SESSION_ORIGINALS_H
#define CLCHECK_SESSION_ORIGINALS_H

// Where the text of a recorded program is written in the user's project.

#include "Core/TextMap.h"
#include <set>

namespace clcheck {

/// The kernel files, the headers of these names, and the strings of host code
/// below the working directory. The longest come first, since one may hold all
/// of another.
std::vector<MappedText> findOriginals(const std::set<std::string> &HeaderNames);

/// Maps the parts of Text that are the whole of an original.
MappedText matchText(std::string Text, llvm::ArrayRef<MappedText> Originals);

} // namespace clcheck

#endif

#ifndef CLCHECK_ANALYSIS_HOST_INFOTYPES_H
#define CLCHECK_ANALYSIS_HOST_INFOTYPES_H

#include "llvm/ADT/StringRef.h"

namespace clcheck {

/// What one query of the clGet*Info functions returns, by the specification.
struct InfoType {
  int64_t Value;
  llvm::StringRef Name;
  /// Of the result, or of each of its elements if it is a list or a string.
  llvm::StringRef Type;
  /// On the machine that clcheck runs on; see bytesOn.
  uint64_t Bytes;
  bool IsList;

  uint64_t bytesOn(uint64_t SizeOfSize) const {
    return Type == "size_t" ? SizeOfSize : Bytes;
  }
};

/// Null unless it is a core query for integers or a string.
const InfoType *infoTypeOf(int64_t Value);

} // namespace clcheck

#endif

#ifndef CLCHECK_PROJECT_YAMLTREE_H
#define CLCHECK_PROJECT_YAMLTREE_H

#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace clcheck {

/// A YAML value with its line and its aliases resolved. LLVM's own nodes can be
/// read only once and in order, and leave aliases to the reader.
struct YamlTree {
  enum class Kind : uint8_t { Null, Scalar, List, Map };

  Kind Is = Kind::Null;
  /// Of its key, if it has one.
  unsigned Line = 1;
  std::string Key;
  std::string Text;
  std::vector<YamlTree> Children;

  /// Errors begin with "Name:LINE: ".
  static llvm::Expected<YamlTree> parse(llvm::StringRef Text,
                                        llvm::StringRef Name);
};

} // namespace clcheck

#endif

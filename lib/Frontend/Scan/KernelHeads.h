#ifndef CLCHECK_FRONTEND_SCAN_KERNELHEADS_H
#define CLCHECK_FRONTEND_SCAN_KERNELHEADS_H

#include "llvm/ADT/StringRef.h"
#include <vector>

namespace clcheck {

/// Where a kernel's declaration begins in a text of C that is not preprocessed.
struct KernelHead {
  /// Of the word "kernel".
  size_t Offset = 0;
  /// Empty if the text does not spell it.
  llvm::StringRef Name;
  /// The name before the parenthesis that it stands in, as in QUOTE(kernel
  /// ...).
  llvm::StringRef Macro;
};

/// Those in comments and string literals do not count. A NUL must follow Text.
std::vector<KernelHead> kernelHeads(llvm::StringRef Text);

/// Whether PyOpenCL has a class of this name that makes a kernel of a snippet.
bool generatesKernel(llvm::StringRef Function);

/// Whether a text in any language may hold a kernel's head, even one that is
/// split over several literals. It is quick, and errs towards yes.
bool mayDefineKernel(llvm::StringRef Text);

} // namespace clcheck

#endif

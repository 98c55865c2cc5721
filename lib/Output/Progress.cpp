#include "Output/Progress.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace clcheck {

void ProgressLine::show(size_t Done, size_t Total) {
  if (Total < 2 || !errs().is_displayed() ||
      std::chrono::steady_clock::now() - Start < std::chrono::seconds(1))
    return;
  std::string Text = formatv("clcheck: {0} of {1} checked", Done, Total);
  errs() << '\r' << left_justify(Text, Width);
  Width = std::max(Width, Text.size());
}

ProgressLine::~ProgressLine() {
  if (Width)
    errs() << '\r' << std::string(Width, ' ') << '\r';
}

} // namespace clcheck

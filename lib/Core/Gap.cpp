#include "Core/Gap.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace clcheck {

std::string Gap::message() const {
  switch (Is) {
  case Kind::File:
    return "this file is not checked: " + Reason;
  case Kind::NoKernel:
    return "no kernel is compiled in" + (Reason.empty() ? "" : "; " + Reason);
  case Kind::Source:
    return "kernel source is not checked: " + Reason;
  case Kind::LeftOut:
    return formatv("kernel '{0}' is not compiled in: it {1}", Kernel, Reason);
  case Kind::Partial:
    if (Kernel.empty())
      return "the host code is partly analysed: " + Reason;
    return formatv("kernel '{0}' is partly analysed: {1}", Kernel, Reason);
  case Kind::Unanalysed:
    return formatv("kernel '{0}' is not analysed: {1}", Kernel, Reason);
  case Kind::Build:
    return Reason;
  }
  llvm_unreachable("unknown kind of gap");
}

void sortAndUnique(std::vector<Gap> &Gaps) {
  auto Identity = [](const Gap &Next) {
    return std::tie(Next.At.File, Next.At.Line, Next.At.Column, Next.Kernel,
                    Next.Is, Next.Reason);
  };
  stable_sort(Gaps, [&](const Gap &Left, const Gap &Right) {
    return Identity(Left) < Identity(Right);
  });
  Gaps.erase(unique(Gaps,
                    [&](const Gap &Left, const Gap &Right) {
                      return Identity(Left) == Identity(Right);
                    }),
             Gaps.end());
}

} // namespace clcheck

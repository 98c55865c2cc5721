#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Scan/RawTokens.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace clcheck {

static constexpr StringRef Generators[] = {
    "ElementwiseKernel", "ExclusiveScanKernel", "GenericScanKernel",
    "InclusiveScanKernel", "ReductionKernel"};

/// Also passes the "inline" and "static" that some compilers take here.
static ArrayRef<RawToken> afterAttributes(ArrayRef<RawToken> Rest) {
  // A macro in capitals mostly stands for one.
  auto IsAttribute = [](const RawToken &Next) {
    return is_contained({"__attribute__", "__attribute", "inline", "static"},
                        Next.Text) ||
           (Next.isName() && none_of(Next.Text, isLower));
  };
  while (!Rest.empty() && IsAttribute(Rest.front())) {
    Rest = Rest.drop_front();
    for (int Depth = 0; !Rest.empty() && (Depth || Rest.front() == "(");
         Rest = Rest.drop_front())
      Depth += (Rest.front() == "(") - (Rest.front() == ")");
  }
  return Rest;
}

std::vector<KernelHead> kernelHeads(StringRef Text) {
  constexpr size_t LongestHead = 40;
  std::vector<KernelHead> Heads;
  if (!Text.contains("kernel"))
    return Heads;
  std::vector<RawToken> Tokens = rawTokens(Text);
  SmallVector<StringRef> Callers;
  for (auto [Index, Next] : enumerate(Tokens)) {
    const RawToken &Before = Tokens[Index ? Index - 1 : 0];
    if (Next == "(")
      Callers.push_back(Before.isName() ? Before.Text : "");
    else if (Next == ")" && !Callers.empty())
      Callers.pop_back();
    if (Next != "kernel" && Next != "__kernel")
      continue;
    ArrayRef<RawToken> Rest = ArrayRef(Tokens).drop_front(Index + 1);
    if (Before != "void") {
      Rest = afterAttributes(Rest);
      // Only the reserved word is a keyword for sure, whatever stands between
      // it and "void", and even if the text goes on in another string.
      bool IsReserved = Next == "__kernel" && !Next.IsInDirective;
      ArrayRef Near = Rest.take_front(IsReserved ? LongestHead : 1);
      if (is_contained(Near, "void"))
        Rest = Rest.drop_front(find(Near, "void") - Near.begin() + 1);
      else if (!IsReserved || !Rest.empty() || !isSpace(Text.back()))
        continue;
    } else if (Rest.empty() || !Rest.front().isName()) {
      // A function of the host that is called "kernel".
      continue;
    }
    if (!Rest.empty() && Rest.front() == "__attribute__")
      Rest = afterAttributes(Rest);
    bool IsNamed = Rest.size() > 1 && Rest[0].isName() && Rest[1] == "(";
    Heads.push_back({static_cast<size_t>(Next.Text.data() - Text.data()),
                     IsNamed ? Rest[0].Text : "",
                     Callers.empty() ? "" : Callers.back()});
  }
  return Heads;
}

bool generatesKernel(StringRef Function) {
  return is_contained(Generators, Function);
}

bool mayDefineKernel(StringRef Text) {
  if (Text.contains("pyopencl") &&
      any_of(Generators, [&](StringRef Name) { return Text.contains(Name); }))
    return true;
  constexpr StringLiteral Word = "kernel";
  // Spaces, "\n", and what ends one literal and begins the next.
  constexpr StringLiteral Between = " \t\r\n\\nrt\"',+<R()\xC2\xA0";
  auto IsInName = [](char Next) { return isAlnum(Next) || Next == '_'; };
  for (size_t At = Text.find(Word); At != StringRef::npos;
       At = Text.find(Word, At + 1)) {
    StringRef Before = Text.take_front(At);
    StringRef After = Text.drop_front(At + Word.size());
    bool IsReserved = Before.consume_back("__");
    if (After.empty() || IsInName(After.front()) ||
        (!Before.empty() && IsInName(Before.back()) &&
         !Before.drop_back().ends_with("\\")))
      continue;
    if (IsReserved ||
        (isSpace(After.front()) && Before.rtrim().ends_with("void") &&
         !After.ltrim().starts_with("(")))
      return true;
    After = After.ltrim(Between);
    if (After.starts_with("void") || After.starts_with("__attribute"))
      return true;
  }
  return false;
}

} // namespace clcheck

#include "Analysis/Source/StatedFacts.h"
#include "Frontend/ParsedProgram.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using llvm::Error;

namespace clcheck {

static const ParmVarDecl *parameterNamed(const FunctionDecl &Kernel,
                                         StringRef Name) {
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    if (Parameter->getName() == Name)
      return Parameter;
  return nullptr;
}

static Error noSuchParameter(const FunctionDecl &Kernel, StringRef Name) {
  SmallVector<StringRef> Names;
  for (const ParmVarDecl *Parameter : Kernel.parameters())
    Names.push_back(Parameter->getName());
  return failure("there is no parameter '{0}'{1}", Name,
                 didYouMean(Name, Names));
}

static Error checkArgument(const FunctionDecl &Kernel, StringRef Name,
                           const llvm::APInt *Value) {
  const ParmVarDecl *Parameter = parameterNamed(Kernel, Name);
  if (!Parameter)
    return noSuchParameter(Kernel, Name);
  QualType Type = Parameter->getType();
  if (!Type->isIntegralOrEnumerationType())
    return failure("parameter '{0}' is not an integer", Name);
  unsigned Bits = Kernel.getASTContext().getIntWidth(Type);
  if (Value &&
      !(Type->isSignedIntegerOrEnumerationType() ? Value->isSignedIntN(Bits)
                                                 : Value->isIntN(Bits)))
    return failure("parameter '{0}' cannot hold {1}", Name,
                   llvm::toString(*Value, 10, /*Signed=*/true));
  return Error::success();
}

static Error checkNames(const FunctionDecl &Kernel, const LaunchFacts &Facts) {
  for (const auto &[Name, Value] : Facts.Arguments)
    if (Error Bad = checkArgument(Kernel, Name, &Value))
      return Bad;
  for (const auto &[Name, Length] : Facts.Buffers) {
    const ParmVarDecl *Parameter = parameterNamed(Kernel, Name);
    if (!Parameter)
      return noSuchParameter(Kernel, Name);
    if (!Parameter->getType()->isPointerType())
      return failure("parameter '{0}' is not a buffer", Name);
    for (StringRef Used : Length.names())
      if (Error Bad = checkArgument(Kernel, Used, nullptr))
        return failure("in buffer={0}={1}, {2}", Name, Length.text(),
                       toString(std::move(Bad)));
  }
  return Error::success();
}

static Error checkSizes(const LaunchFacts &Facts, const Language &Lang) {
  if (!Facts.LocalSize || !Facts.GlobalSize || Facts.hasUniformGroups() ||
      Lang.Version >= 200)
    return Error::success();
  unsigned Dimensions =
      std::max(dimensionsOf(*Facts.LocalSize), dimensionsOf(*Facts.GlobalSize));
  return failure("global-size={0} contradicts local-size={1}: before OpenCL C "
                 "2.0 it must be a multiple",
                 formatExtent(*Facts.GlobalSize, Dimensions),
                 formatExtent(*Facts.LocalSize, Dimensions));
}

static Error addComment(LaunchFacts &Facts, StringRef Line) {
  // A word without '=' continues the one before: "local-size=16, 16".
  SmallVector<StringRef> Words;
  llvm::SplitString(Line, Words);
  std::vector<std::string> Joined;
  for (StringRef Word : Words) {
    if (Word.contains('=') || Joined.empty())
      Joined.emplace_back(Word.ltrim('-'));
    else
      Joined.back() += (" " + Word).str();
  }
  for (StringRef Fact : Joined)
    if (Error Bad = Facts.add(Fact.split('=').first, Fact.split('=').second))
      return Bad;
  return Error::success();
}

static Error addRequiredSize(LaunchFacts &Facts, const FunctionDecl &Kernel) {
  const auto *Required = Kernel.getAttr<ReqdWorkGroupSizeAttr>();
  if (!Required)
    return Error::success();
  Extent Size;
  for (auto [Number, Written] :
       llvm::zip(Size, std::array{Required->getXDim(), Required->getYDim(),
                                  Required->getZDim()}))
    Number =
        Written->EvaluateKnownConstInt(Kernel.getASTContext()).getZExtValue();
  if (Facts.LocalSize && *Facts.LocalSize != Size)
    return failure(
        "local-size={0} contradicts reqd_work_group_size({1})",
        formatExtent(*Facts.LocalSize, dimensionsOf(*Facts.LocalSize)),
        formatExtent(Size, 3));
  Facts.LocalSize = Size;
  if (Facts.Dimensions)
    Facts.Dimensions = std::max(Facts.Dimensions, dimensionsOf(Size));
  return Error::success();
}

static Error gather(LaunchFacts &Facts, const FunctionDecl &Kernel,
                    ArrayRef<StringRef> Comments, const Language &Lang) {
  // A flag's name applies only to the kernels that have such a parameter.
  auto IsForeign = [&](const auto &Fact) {
    return !parameterNamed(Kernel, Fact.first);
  };
  std::erase_if(Facts.Arguments, IsForeign);
  std::erase_if(Facts.Buffers, IsForeign);
  for (StringRef Line : Comments)
    if (Error Bad = addComment(Facts, Line))
      return Bad;
  if (Error Bad = addRequiredSize(Facts, Kernel))
    return Bad;
  if (Error Bad = checkNames(Kernel, Facts))
    return Bad;
  return checkSizes(Facts, Lang);
}

Expected<LaunchFacts> statedFacts(const FunctionDecl &Kernel, LaunchFacts Facts,
                                  ArrayRef<StringRef> Comments,
                                  const ParsedProgram &Parsed) {
  if (Kernel.isInvalidDecl())
    return LaunchFacts();
  if (Error Bad = gather(Facts, Kernel, Comments, Parsed.source().language())) {
    Location At = Parsed.locator().locate(Kernel.getLocation());
    return failure("launch facts for kernel '{0}' ({1}:{2}): {3}",
                   Kernel.getNameAsString(), displayPath(At.File), At.Line,
                   toString(std::move(Bad)));
  }
  return Facts;
}

} // namespace clcheck

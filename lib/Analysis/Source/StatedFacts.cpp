#include "Analysis/Source/StatedFacts.h"
#include "Frontend/Lowering.h"
#include "Frontend/ParsedProgram.h"
#include "Frontend/VendorAttributes.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

using namespace clang;
using llvm::Error;

namespace clcheck {

namespace {

/// The names that a kernel's facts may use.
class Parameters {
public:
  Parameters(const FunctionDecl &Kernel, const ParsedProgram &Parsed) {
    for (const ParmVarDecl *Parameter : Kernel.parameters()) {
      Variable Declared = describe(*Parameter, Parsed);
      if (Parameter->getType()->isImageType())
        Images.insert(Declared.Name);
      for (const Variable &Field : Declared.Fields)
        All[Field.Name] = Field;
      All[Declared.Name] = Declared;
    }
  }

  /// A misspelt field of a struct that the kernel has is not foreign.
  bool isForeign(StringRef Name) const {
    return !Name.empty() && !All.contains(Name.split('.').first);
  }
  Error check(const LaunchFacts &Facts) const;

private:
  Error check(const Quantity &Named) const;
  Error check(StringRef Fact, const FactExpression &Written) const;

  std::map<std::string, Variable, std::less<>> All;
  std::set<std::string> Images;
};

} // namespace

Error Parameters::check(const Quantity &Named) const {
  using Kind = Quantity::Kind;
  if (Named.Name.empty())
    return Error::success();
  auto Found = All.find(Named.Name);
  if (Found == All.end())
    return failure("there is no parameter '{0}'{1}", Named.Name,
                   didYouMean(Named.Name, llvm::to_vector_of<StringRef>(
                                              llvm::make_first_range(All))));
  StringRef Wanted = "an image";
  bool Fits = Images.contains(Named.Name);
  if (Named.Is == Kind::Argument)
    std::tie(Wanted, Fits) = std::pair("an integer", Found->second.IsInteger);
  else if (Named.Is == Kind::Length)
    std::tie(Wanted, Fits) = std::pair("a buffer", Found->second.IsPointer);
  return Fits ? Error::success()
              : failure("parameter '{0}' is not {1}", Named.Name, Wanted);
}

Error Parameters::check(StringRef Fact, const FactExpression &Written) const {
  for (const Quantity &Named : Written.quantities())
    if (Error Bad = check(Named))
      return failure("in {0}={1}, {2}", Fact, Written.text(),
                     toString(std::move(Bad)));
  return Error::success();
}

Error Parameters::check(const LaunchFacts &Facts) const {
  for (const auto &[Name, Value] : Facts.Arguments) {
    if (Error Bad = check({.Name = Name}))
      return Bad;
    const Variable &Declared = All.at(Name);
    unsigned Bits = 8 * Declared.ElementSize;
    if (!(Declared.IsSigned ? Value.isSignedIntN(Bits) : Value.isIntN(Bits)))
      return failure("parameter '{0}' cannot hold {1}", Name,
                     llvm::toString(Value, 10, /*Signed=*/true));
  }
  for (const auto &[Name, Length] : Facts.Buffers) {
    if (Error Bad = check({Quantity::Kind::Length, Name}))
      return Bad;
    if (Error Bad = check("buffer=" + Name, Length))
      return Bad;
  }
  for (const FactExpression &Condition : Facts.Assumptions) {
    if (Error Bad = check("assume", Condition))
      return Bad;
    if (Condition.evaluate(std::bind_front(&LaunchFacts::valueOf, &Facts)) == 0)
      return failure("assume={0} contradicts the other facts",
                     Condition.text());
  }
  return Error::success();
}

static Error checkSizes(const LaunchFacts &Facts, const Program &Source) {
  if (!Facts.LocalSize || !Facts.GlobalSize || Facts.hasUniformGroups() ||
      Source.language().Version >= 200 ||
      llvm::is_contained(Source.Options.Flags,
                         "-cl-arm-non-uniform-work-group-size"))
    return Error::success();
  unsigned Dimensions =
      std::max(dimensionsOf(*Facts.LocalSize), dimensionsOf(*Facts.GlobalSize));
  return failure("global-size={0} contradicts local-size={1}: before OpenCL C "
                 "2.0 it must be a multiple",
                 formatExtent(*Facts.GlobalSize, Dimensions),
                 formatExtent(*Facts.LocalSize, Dimensions));
}

static Error addComment(LaunchFacts &Facts, StringRef Line) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(Line, Saver, Words);
  // A word that names no fact continues the one before: "local-size=16, 16".
  std::vector<std::string> Joined;
  for (StringRef Word : Words) {
    auto [Name, Value] = Word.ltrim('-').split('=');
    bool StartsFact =
        Name == "lockstep" ||
        (Word.contains('=') && !Name.empty() && !Value.starts_with('=') &&
         llvm::all_of(Name, [](char C) {
           return llvm::isAlnum(C) || C == '-' || C == '_';
         }));
    if (StartsFact || Joined.empty())
      Joined.emplace_back(Word.ltrim('-'));
    else
      Joined.back() += (" " + Word).str();
  }
  for (StringRef Fact : Joined)
    if (Error Bad = Facts.add(Fact.split('=').first, Fact.split('=').second))
      return Bad;
  return Error::success();
}

static Error addRequiredSubGroupSize(LaunchFacts &Facts,
                                     const FunctionDecl &Kernel) {
  const auto *Required = Kernel.getAttr<OpenCLIntelReqdSubGroupSizeAttr>();
  // Qualcomm's sizes differ between GPUs, so a stated one wins.
  if (!Required && !Facts.SubGroupSize)
    Facts.SubGroupSize = qualcommSubGroupSizeOf(Kernel);
  if (!Required)
    return Error::success();
  if (Facts.SubGroupSize && Facts.SubGroupSize != Required->getSubGroupSize())
    return failure(
        "sub-group-size={0} contradicts intel_reqd_sub_group_size({1})",
        Facts.SubGroupSize, Required->getSubGroupSize());
  Facts.SubGroupSize = Required->getSubGroupSize();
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
                    ArrayRef<StringRef> Comments, const ParsedProgram &Parsed) {
  // A general fact applies only to the kernels that have its parameters.
  Parameters Known(Kernel, Parsed);
  auto IsForeign = [&](const auto &Fact) {
    return Known.isForeign(Fact.first);
  };
  std::erase_if(Facts.Arguments, IsForeign);
  std::erase_if(Facts.Buffers, IsForeign);
  std::erase_if(Facts.Assumptions, [&](const FactExpression &Condition) {
    return llvm::any_of(Condition.quantities(), [&](const Quantity &Named) {
      return Known.isForeign(Named.Name);
    });
  });
  for (const LaunchFacts &Own : std::exchange(Facts.PerKernel, {}))
    if (Own.Kernel == Kernel.getNameAsString())
      Facts.overrideWith(Own);
  for (StringRef Line : Comments)
    if (Error Bad = addComment(Facts, Line))
      return Bad;
  if (Error Bad = addRequiredSize(Facts, Kernel))
    return Bad;
  if (Error Bad = addRequiredSubGroupSize(Facts, Kernel))
    return Bad;
  if (Error Bad = Known.check(Facts))
    return Bad;
  return checkSizes(Facts, Parsed.source());
}

Expected<LaunchFacts> statedFacts(const FunctionDecl &Kernel, LaunchFacts Facts,
                                  ArrayRef<StringRef> Comments,
                                  const ParsedProgram &Parsed) {
  if (Kernel.isInvalidDecl())
    return LaunchFacts();
  if (Error Bad = gather(Facts, Kernel, Comments, Parsed)) {
    Location At = Parsed.locator().locate(Kernel.getLocation());
    return failure("launch facts for kernel '{0}' ({1}:{2}): {3}",
                   Kernel.getNameAsString(), displayPath(At.File), At.Line,
                   toString(std::move(Bad)));
  }
  return Facts;
}

} // namespace clcheck

#include "Analysis/Source/ValueRanges.h"
#include "Analysis/Source/BuiltinRanges.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/Expr.h"

using namespace clang;

namespace clcheck {

Interval ValueRanges::of(const Expr &Computed, const FunctionDecl &Owner) {
  // A kernel's ranges owe nothing to its callers.
  if (!isKernel(Owner))
    Source.keep(&Owner);
  return rangesIn(Owner).of(Computed);
}

const FunctionRanges &ValueRanges::rangesIn(const FunctionDecl &Function) {
  // A recursive call finds the empty entry, and so adds nothing.
  auto [Entry, IsNew] = Functions.try_emplace(&Function);
  if (!IsNew)
    return Entry->second;
  std::vector<Interval> Parameters = parametersOf(Function);
  Results.clear();
  return Entry->second =
             flow(Function, Parameters, Source.launchFactsOf(Function));
}

std::vector<Interval> ValueRanges::parametersOf(const FunctionDecl &Function) {
  const LaunchFacts &Facts = Source.launchFactsOf(Function);
  std::vector<Interval> Ranges;
  for (auto [Index, Parameter] : llvm::enumerate(Function.parameters())) {
    QualType Type = Parameter->getType();
    Interval Passed;
    if (isKernel(Function)) {
      auto Stated = Facts.Arguments.find(Parameter->getName());
      if (Stated != Facts.Arguments.end())
        Passed = Interval::exactly(Stated->second.signedRoundToDouble());
    } else if (Type->isArithmeticType() || Type->isVectorType()) {
      for (auto [Owner, Call] : Source.calls().to(Function))
        if (Call->getNumArgs() == Function.getNumParams())
          Passed = Passed.unite(of(*Call->getArg(Index), *Owner));
    }
    if (Passed.isEmpty()) {
      Passed = rangeOfType(Type, Source.context());
      // A helper that no one calls yet takes its ids and sizes as size_t.
      Passed.IsSize = isSizeType(Type);
    }
    Ranges.push_back(Passed);
  }
  return Ranges;
}

FunctionRanges ValueRanges::flow(const FunctionDecl &Function,
                                 ArrayRef<Interval> Parameters,
                                 const LaunchFacts &Facts) {
  CallStack.push_back(&Function);
  FunctionRanges Ranges =
      flowRanges(Function, Parameters,
                 [&](const CallExpr &Call, ArrayRef<Interval> Arguments) {
                   return resultOf(Call, Arguments, Facts);
                 });
  CallStack.pop_back();
  return Ranges;
}

Interval ValueRanges::resultOf(const CallExpr &Call,
                               ArrayRef<Interval> Arguments,
                               const LaunchFacts &Facts) {
  constexpr size_t MostContexts = 16;
  Interval Whole = rangeOfType(Call.getType(), Source.context());
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (!Callee || !Callee->getIdentifier() ||
      !(Call.getType()->isArithmeticType() || Call.getType()->isVectorType()))
    return Whole;
  if (Source.isBuiltin(*Callee))
    return rangeOfBuiltin(Callee->getName(), Arguments, Whole, Facts);
  Callee = Callee->getDefinition();
  if (!Callee || !Callee->hasBody() || llvm::is_contained(CallStack, Callee) ||
      Arguments.size() != Callee->getNumParams())
    return Whole;

  std::vector<Interval> Passed = Arguments.vec();
  if (Results[Callee].size() >= MostContexts)
    for (auto [Range, Parameter] : llvm::zip(Passed, Callee->parameters()))
      Range =
          convertTo(Range.withBounds(-Interval::Infinity, Interval::Infinity),
                    Parameter->getType(), Source.context());
  for (const auto &[Seen, Returned] : Results[Callee])
    if (Seen == Passed)
      return Returned;
  Interval Returned =
      flow(*Callee, Passed, Source.launchFactsOf(*Callee)).Returned;
  if (Returned.isEmpty())
    Returned = Interval::exactly(0);
  Results[Callee].emplace_back(std::move(Passed), Returned);
  return Returned;
}

} // namespace clcheck

#include "Analysis/Facts/KernelFacts.h"
#include "Core/Rule.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {
namespace {

using Reason = Obstacle::Reason;

/// Says what keeps a kernel from being proved, and what would help.
class Undecided final : public Rule {
public:
  void checkKernel(KernelFacts &Kernel, Reporter &Report) override {
    for (Property Wanted :
         {Property::RaceFree, Property::Convergent, Property::InBounds})
      for (const Obstacle &Point : Kernel.obstacles(Wanted))
        report(Wanted, Point, Kernel, Report);
  }

private:
  static std::string goal(Property Wanted, const Obstacle &Point,
                          const Narrator &Words) {
    std::string Subject = Point.Object ? Words.object(*Point.Object) : "memory";
    switch (Wanted) {
    case Property::RaceFree:
      return "that " + Subject + " is free of races";
    case Property::Convergent:
      return "that all work-items reach each barrier and collective call alike";
    case Property::InBounds:
      return "that accesses to " + Subject + " stay in bounds";
    }
    llvm_unreachable("unknown property");
  }

  /// The facts that are not stated, and that the point depends on.
  static std::vector<std::string> missingFacts(const Obstacle &Point,
                                               const KernelModel &Model) {
    ValueSet Parts;
    for (const Instruction *Step : {Point.At, Point.Other}) {
      if (!Step)
        continue;
      for (const Access &Made : Model.Memory.madeBy(*Step))
        for (const Value *Part : {Made.Pointer, Made.Count, Made.Coordinate})
          if (Part)
            collectOperands(*Part, Parts);
      for (Block Controller : Model.Flow.allControllersOf(Step->getParent()))
        collectOperands(*conditionOf(Controller), Parts);
    }
    const LaunchFacts &Facts = Model.Kernel.Facts;
    auto Asks = [&](std::initializer_list<Query> Queries) {
      return any_of(Parts, [&](const Value *Part) {
        return is_contained(Queries, queryOf(*Part));
      });
    };
    std::vector<std::string> Missing;
    if (!Facts.LocalSize)
      Missing.emplace_back("local-size=X[,Y[,Z]]");
    if (!Facts.GlobalSize && (Asks({Query::GlobalId, Query::GroupId,
                                    Query::GlobalSize, Query::NumGroups}) ||
                              (Point.Other && Point.Object &&
                               Point.Object->Space == AddressSpace::Global)))
      Missing.emplace_back("global-size=X[,Y[,Z]]");
    for (const Argument &Passed : Model.Kernel.Body.args()) {
      const Variable &Declared = Model.Kernel.parameter(Passed);
      bool SetsLength =
          Point.Object && Point.Object->StatedLength &&
          Point.Object->StatedLength->mentions({.Name = Declared.Name});
      if (Declared.IsInteger && !Model.Kernel.statedValue(Passed) &&
          (SetsLength || Parts.contains(&Passed)))
        Missing.push_back("arg=" + Declared.Name + "=INT");
    }
    return Missing;
  }

  /// The reason, and the remedy.
  static std::pair<std::string, std::string>
  explain(const Obstacle &Point, const KernelFacts &Kernel) {
    std::vector<std::string> Missing = missingFacts(Point, Kernel.model());
    std::string State =
        Missing.empty()
            ? "bound the values involved with assume=CONDITION or a guard"
            : "state " + listed(Missing);
    switch (Point.Because) {
    case Reason::Unconstrained:
      return {
          Missing.empty()
              ? "it may fail in the stated launch, in a way that is harmless "
                "or not modelled"
              : "it may fail for launches or arguments that nothing rules out",
          State};
    case Reason::UnknownDimensions:
      return {"nothing says how many dimensions and work-items the launch has",
              State};
    case Reason::UnknownLength:
      return {"its length is not known",
              Point.Object->Is == MemoryObject::Kind::Buffer
                  ? "state buffer=" + Point.Object->Declared->Name + "=ELEMENTS"
                  : "define it with its length"};
    case Reason::DependsOnData:
      return {"it depends on values in memory",
              "bound those values with __builtin_assume, a guard or a clamp"};
    case Reason::UnknownPointer:
      return {"a pointer is loaded from memory or made from an integer",
              "keep the pointer in a plain variable"};
    case Reason::OpaqueCall:
      return {formatv("'{0}' is not followed: it is undefined, recursive, too "
                      "large or not modelled",
                      builtinOf(cast<CallBase>(*Point.At)).Name),
              "define it in this program, without recursion"};
    case Reason::IrreducibleLoop:
      return {"a goto enters a loop in its middle",
              "give the loop a single entry"};
    case Reason::TooHard:
      return {"the solver's budget is spent", State};
    case Reason::NoSolver:
      return {"Z3 cannot be loaded", "install libz3"};
    case Reason::NeedsConvergence:
      return {"this call is not proved to be made by all work-items alike",
              "settle that first"};
    case Reason::NeedsRaceFreedom:
      return {"a condition reads " + Kernel.narrator().object(*Point.Object) +
                  ", which is not proved free of races",
              "settle that first"};
    }
    llvm_unreachable("unknown reason");
  }

  static void report(Property Wanted, const Obstacle &Point,
                     const KernelFacts &Kernel, Reporter &Report) {
    const Narrator &Words = Kernel.narrator();
    auto [Why, Remedy] = explain(Point, Kernel);
    Location At = Words.access(*Point.At).At;
    Finding &Found = Report.warn(At, "cannot prove {0}: {1}",
                                 goal(Wanted, Point, Words), Why);
    if (Point.Other && Point.Other->isTerminator())
      Found.note(Words.condition(*Point.Other).At,
                 "this condition may differ between work-items");
    else if (Point.Other && Point.Other != Point.At)
      Found.note(Words.access(*Point.Other).At, "the other access is here");
    Found.note(Kernel.model().Kernel.At, "to settle it for kernel '{0}', {1}",
               Kernel.model().Kernel.Body.getName(), Remedy);
  }
};

const RegisterRule<Undecided>
    Entry(UndecidedRule, RuleGroup::Correctness,
          "what is neither proved nor a fault; only with --strict");

} // namespace
} // namespace clcheck

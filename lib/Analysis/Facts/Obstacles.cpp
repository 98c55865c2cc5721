#include "Analysis/Facts/Obstacles.h"
#include "Analysis/Kernel/Sources.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

using Reason = Obstacle::Reason;

static std::string goalOf(Property Wanted, StringRef Subject) {
  switch (Wanted) {
  case Property::RaceFree:
    return formatv("that {0} is free of races", Subject);
  case Property::Convergent:
    return "that all work-items reach each barrier and collective call alike";
  case Property::InBounds:
    return formatv("that accesses to {0} stay in bounds", Subject);
  }
  llvm_unreachable("unknown property");
}

/// The buffers whose contents the addresses, or the condition, come from.
static std::vector<std::string> steeringBuffers(const Obstacle &Point,
                                                const KernelModel &Model) {
  ValueSet Sources;
  for (const Instruction *Step : {Point.At, Point.Other}) {
    if (Step && Step->isTerminator() && conditionOf(Step->getParent()))
      collectSources(Model, *conditionOf(Step->getParent()), Sources);
    for (const Access &Made :
         Step ? Model.Memory.madeBy(*Step) : ArrayRef<Access>())
      for (const Value *Part : Made.addressParts())
        collectSources(Model, *Part, Sources);
  }
  collectLoopBounds(Model, Sources);
  std::vector<std::string> Names;
  for (const Access &Made : Model.Memory.all())
    for (const MemoryObject *Object : Made.Objects)
      if (std::string Name = Narrator(Model).object(*Object);
          Sources.contains(Made.At) && Object->Declared &&
          (Object->isShared() || Object->HoldsInput) &&
          !is_contained(Names, Name))
        Names.push_back(Name);
  return Names;
}

static std::string demandOf(Property Wanted, StringRef Subject,
                            ArrayRef<std::string> Buffers) {
  if (Buffers.empty())
    return "";
  std::string Holders = listed(Buffers) + " must hold ";
  switch (Wanted) {
  case Property::RaceFree:
    return formatv("{0}indices or offsets that give each work-item its own "
                   "part of {1}",
                   Holders, Subject);
  case Property::Convergent:
    return Holders + "values that lead all work-items of a group the same way";
  case Property::InBounds:
    return formatv("{0}indices or offsets that lie within {1}", Holders,
                   Subject);
  }
  llvm_unreachable("unknown property");
}

/// Whether the facts state all sizes and arguments that the point depends on.
static bool isFullyStated(const Obstacle &Point, const KernelModel &Model) {
  ValueSet Parts;
  for (const Instruction *Step : {Point.At, Point.Other}) {
    if (!Step)
      continue;
    for (const Access &Made : Model.Memory.madeBy(*Step))
      for (const Value *Part : Made.addressParts())
        collectOperands(*Part, Parts);
    for (Block Controller : Model.Flow.allControllersOf(Step->getParent()))
      collectOperands(*conditionOf(Controller), Parts);
  }
  const KernelDescription &Kernel = Model.Kernel;
  bool SpansGroups =
      (Point.Other && Point.Object &&
       Point.Object->Space == AddressSpace::Global) ||
      any_of(Parts, [](const Value *Part) {
        return is_contained({Query::GlobalId, Query::GroupId, Query::GlobalSize,
                             Query::NumGroups},
                            queryOf(*Part));
      });
  const FactExpression *Length =
      Point.Object ? Point.Object->StatedLength : nullptr;
  return Kernel.Facts.LocalSize && (Kernel.Facts.GlobalSize || !SpansGroups) &&
         none_of(Kernel.Body.args(), [&](const Argument &Passed) {
           const Variable &Declared = Kernel.parameter(Passed);
           return Declared.IsInteger && !Kernel.statedValue(Passed) &&
                  (Parts.contains(&Passed) ||
                   (Length && Length->mentions({.Name = Declared.Name})));
         });
}

/// The cause, and the remedy.
static std::pair<std::string, std::string>
causeOf(const Obstacle &Point, StringRef Subject, const KernelModel &Model) {
  const char *Narrow =
      "state the sizes and arguments that it depends on, or add a guard";
  switch (Point.Because) {
  case Reason::Unconstrained:
    if (isFullyStated(Point, Model))
      return {"it may fail in the stated launch, in a way that is harmless or "
              "not modelled",
              "bound the values involved with assume=CONDITION or a guard"};
    return {"it may fail for launches or arguments that nothing rules out",
            Narrow};
  case Reason::UnknownDimensions:
    return {"nothing says how many dimensions and work-items the launch has",
            "state local-size=X[,Y[,Z]] and global-size=X[,Y[,Z]]"};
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
  case Reason::UnknownScope:
    return {"an atomic's memory scope is not written at its call",
            "write the scope there"};
  case Reason::OpaqueCall:
    return {formatv("'{0}' is not followed: it is undefined, recursive, too "
                    "large or not modelled",
                    builtinOf(cast<CallBase>(*Point.At)).Name),
            "define it in this program, without recursion"};
  case Reason::IrreducibleLoop:
    return {"a goto enters a loop in its middle",
            "give the loop a single entry"};
  case Reason::TooHard:
    return {"the solver's budget is spent", Narrow};
  case Reason::NoSolver:
    return {"Z3 cannot be loaded", "install libz3"};
  case Reason::NeedsConvergence:
    return {"this call is not proved to be made by all work-items alike",
            "settle that first"};
  case Reason::NeedsRaceFreedom:
    return {formatv("a condition reads {0}, which is not proved free of races",
                    Subject),
            "settle that first"};
  }
  llvm_unreachable("unknown reason");
}

Explanation explain(Property Wanted, const Obstacle &Point,
                    const KernelModel &Model) {
  Narrator Words(Model);
  std::string Subject = Point.Object ? Words.object(*Point.Object) : "memory";
  auto [Cause, Remedy] = causeOf(Point, Subject, Model);
  return {Point.At ? Words.access(*Point.At).At : Model.Kernel.At,
          goalOf(Wanted, Subject), Cause, Remedy,
          Point.Because == Reason::DependsOnData
              ? demandOf(Wanted, Subject, steeringBuffers(Point, Model))
              : ""};
}

} // namespace clcheck

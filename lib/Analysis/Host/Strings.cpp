#include "Analysis/Host/Strings.h"
#include "Frontend/Strings/LiteralText.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace clcheck {

namespace {

/// Evaluates strings within one chain of calls.
class Evaluator {
public:
  /// The innermost call comes first, each with the function that it is in.
  using Chain = std::vector<std::pair<const CallExpr *, const HostFunction *>>;

  Evaluator(const HostFacts &Host, Chain Callers)
      : Host(Host), Callers(std::move(Callers)) {}

  std::optional<MappedText> text(const Expr *Value, const HostFunction *In) {
    MappedText Result;
    return add(Value, In, Result) ? std::optional(std::move(Result))
                                  : std::nullopt;
  }

  /// The function whose callers would have to be known as well, or null.
  const FunctionDecl *Wanted = nullptr;

private:
  bool add(const Expr *Value, const HostFunction *In, MappedText &Into);
  bool addAll(ArrayRef<const Expr *> Values, const HostFunction *In,
              MappedText &Into) {
    return llvm::all_of(Values,
                        [&](const Expr *Next) { return add(Next, In, Into); });
  }
  bool addVariable(const Expr &Name, const HostFunction *In, MappedText &Into);
  bool addCall(const CallExpr &Call, const HostFunction *In, MappedText &Into);
  bool addObject(const CXXConstructExpr &Made, const HostFunction *In,
                 MappedText &Into);

  const HostFacts &Host;
  Chain Callers;
  /// Ends cycles, and texts that double with each variable.
  unsigned StepsLeft = 20000;
};

} // namespace

bool Evaluator::addVariable(const Expr &Name, const HostFunction *In,
                            MappedText &Into) {
  using Kind = Mention::Kind;
  const ValueDecl &Variable = *variableIn(&Name);
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&Variable)) {
    const auto *Owner = dyn_cast<FunctionDecl>(Parameter->getDeclContext());
    if (Host.ever(Variable, Kind::Assigned) ||
        (Host.ever(Variable, Kind::Exposed) &&
         !Name.getType().isConstQualified()))
      return false;
    for (auto [Call, Caller] : Callers)
      if (declaresSameEntity(Call->getDirectCallee(), Owner) &&
          Parameter->getFunctionScopeIndex() < Call->getNumArgs())
        return add(Call->getArg(Parameter->getFunctionScopeIndex()), Caller,
                   Into);
    Wanted = Owner;
    return false;
  }
  const Mention *Defined = Host.definitionAt(&Name, In);
  if (!Host.ever(Variable, Kind::Appended))
    return Defined && add(Defined->Value, Defined->In, Into);
  // A list that is filled in one straight run of statements.
  if (!In || !Host.isTracked(&Variable) ||
      (Defined && !add(Defined->Value, In, Into)))
    return false;
  ArrayRef<const Mention *> All = Host.mentionsOf(Variable);
  return llvm::all_of(All, [&](const Mention *Next) {
    return Next->Does != Kind::Appended ||
           (In->blockOf(*Next->At) == In->blockOf(*All.front()->At) &&
            In->reaches(*Next->At, Name) && add(Next->Value, In, Into));
  });
}

bool Evaluator::addCall(const CallExpr &Call, const HostFunction *In,
                        MappedText &Into) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  if (const HostFunction *Defined = Host.definitionOf(Callee)) {
    const auto *Body = dyn_cast<CompoundStmt>(Defined->decl().getBody());
    const auto *Only = Body && Body->size() == 1
                           ? dyn_cast<ReturnStmt>(Body->body_front())
                           : nullptr;
    return Only && Call.getNumArgs() == 0 &&
           add(Only->getRetValue(), Defined, Into);
  }
  if (!Callee)
    return false;
  if (Callee->getOverloadedOperator() == OO_Plus && Callee->isInStdNamespace())
    return addAll({Call.getArg(0), Call.getArg(1)}, In, Into);
  StringRef Name = Callee->getIdentifier() ? Callee->getName() : "";
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
    return (Name == "c_str" || Name == "data") &&
           add(Member->getImplicitObjectArgument(), In, Into);
  return (Name == "make_pair" || Name == "move") &&
         Callee->isInStdNamespace() && add(Call.getArg(0), In, Into);
}

bool Evaluator::addObject(const CXXConstructExpr &Made, const HostFunction *In,
                          MappedText &Into) {
  const CXXRecordDecl *Class = Made.getConstructor()->getParent();
  SmallVector<const Expr *> Given(Made.arguments());
  llvm::erase_if(Given, llvm::IsaPred<CXXDefaultArgExpr>);
  if (!Class->isInStdNamespace() || Given.empty())
    return false;
  // The old bindings take Sources(1, make_pair(text, length)).
  if (Class->getName() == "vector" && Given.size() == 2)
    return Host.constantOf(Given[0], In) == 1 && add(Given[1], In, Into);
  return (Given.size() == 1 || Class->getName() == "pair") &&
         add(Given[0], In, Into);
}

bool Evaluator::add(const Expr *Value, const HostFunction *In,
                    MappedText &Into) {
  if (!Value || !StepsLeft)
    return false;
  --StepsLeft;
  Value = bare(Value);
  if (const auto *Literal = dyn_cast<StringLiteral>(Value)) {
    if (Literal->getCharByteWidth() == 1)
      Into.append(textOf(*Literal, Host.parsed().preprocessor()));
    return Literal->getCharByteWidth() == 1;
  }
  if (const Expr *Pointee = addressed(Value))
    return add(Pointee, In, Into);
  if (const auto *List = dyn_cast<InitListExpr>(Value))
    return !List->hasArrayFiller() &&
           addAll(SmallVector<const Expr *>(List->inits()), In, Into);
  if (const auto *Call = dyn_cast<CallExpr>(Value))
    return addCall(*Call, In, Into);
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Value))
    return addObject(*Made, In, Into);
  return variableIn(Value) ? addVariable(*Value, In, Into) : Host.isNull(Value);
}

std::optional<MappedText> textOf(const Expr *Value, const HostFunction *In,
                                 const HostFacts &Host) {
  return Evaluator(Host, {}).text(Value, In);
}

static const Expr *sourceOf(const ApiCall &Create) {
  return Create.argument(Create.IsCpp ? Create.handle("context") != nullptr
                                      : 2);
}

/// A count that is lower than the array's length picks some of its strings.
static bool takesAllStrings(const ApiCall &Create, const HostFacts &Host) {
  const auto *List =
      Host.context().getAsConstantArrayType(bare(sourceOf(Create))->getType());
  return Create.IsCpp || !List ||
         Host.constantOf(Create.argument(1), Create.In) ==
             int64_t(List->getZExtSize());
}

/// The program may also come from a helper that creates it.
static bool builds(const ApiCall &Build, const ApiCall &Create,
                   const Evaluator::Chain &Callers, const HostFacts &Host) {
  if (Build.Name != "clBuildProgram")
    return false;
  const HostFunction *In = Build.In;
  const Expr *Origin = Host.originOf(Build.handle("program"), In);
  return Origin == Create.Node ||
         llvm::is_contained(llvm::make_first_range(Callers), Origin);
}

static void addPrograms(const ApiCall &Create, const HostFacts &Host,
                        const Evaluator::Chain &Callers,
                        std::vector<EmbeddedProgram> &Into) {
  constexpr size_t MostCallers = 3;
  Evaluator Strings(Host, Callers);
  EmbeddedProgram Next{
      Host.locate(Callers.empty() ? *Create.Node : *Callers.back().first)};
  std::vector<EmbeddedProgram> Found;
  if (std::optional<MappedText> Source =
          Strings.text(sourceOf(Create), Create.In)) {
    Next.Source = std::move(*Source);
    for (const ApiCall *Build : Host.calls()) {
      if (!builds(*Build, Create, Callers, Host))
        continue;
      // A first attempt may be expected to fail.
      bool HasFallback =
          llvm::any_of(Build->In->calls(), [&](const ApiCall &Later) {
            return &Later != Build && builds(Later, Create, Callers, Host) &&
                   Build->In->reaches(*Build->Node, *Later.Node);
          });
      std::optional<MappedText> Options =
          Strings.text(Build->buildOptions(), Build->In);
      Found.push_back({Next.At, Next.Source, Options ? Options->Text : "",
                       Options && !HasFallback
                           ? EmbeddedProgram::OptionsAre::Known
                           : EmbeddedProgram::OptionsAre::Computed});
    }
    if (Found.empty())
      Found.push_back(Next);
  }
  Evaluator::Chain Further;
  if (Strings.Wanted && Callers.size() < MostCallers)
    Further = Host.callersOf(*Strings.Wanted);
  for (const auto &Caller : Further) {
    Evaluator::Chain Longer = Callers;
    Longer.push_back(Caller);
    addPrograms(Create, Host, Longer, Into);
  }
  if (!Further.empty())
    return;
  for (EmbeddedProgram &New : Found)
    if (!New.Source.Segments.empty() &&
        llvm::none_of(Into, [&](const EmbeddedProgram &Known) {
          return Known.Source.Text == New.Source.Text &&
                 Known.Options == New.Options &&
                 Known.Source.Segments[0].At.place() ==
                     New.Source.Segments[0].At.place();
        }))
      Into.push_back(std::move(New));
}

std::vector<EmbeddedProgram> embeddedPrograms(const HostFacts &Host) {
  std::vector<EmbeddedProgram> Found;
  for (const ApiCall *Call : Host.calls())
    if (Call->Name == "clCreateProgramWithSource" &&
        takesAllStrings(*Call, Host))
      addPrograms(*Call, Host, {}, Found);
  return Found;
}

std::vector<const ApiCall *> unresolvedSources(const HostFacts &Host) {
  std::vector<const ApiCall *> Calls;
  for (const ApiCall *Call : Host.calls()) {
    if (Call->Name != "clCreateProgramWithSource")
      continue;
    std::vector<EmbeddedProgram> Found;
    if (takesAllStrings(*Call, Host))
      addPrograms(*Call, Host, {}, Found);
    if (Found.empty())
      Calls.push_back(Call);
  }
  return Calls;
}

} // namespace clcheck

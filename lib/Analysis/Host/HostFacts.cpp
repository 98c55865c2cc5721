#include "Analysis/Host/HostFacts.h"
#include "Analysis/Host/Trace.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace clcheck {

using Kind = Mention::Kind;

/// More than any kernel has parameters.
static constexpr unsigned MostSteps = 256;

class HostFacts::Collector final : public ConstDynamicRecursiveASTVisitor {
public:
  explicit Collector(HostFacts &Into) : Into(Into) {
    ShouldVisitTemplateInstantiations = true;
  }

  bool TraverseDecl(const Decl *Declared) override {
    return !Declared ||
           (!isa<TranslationUnitDecl>(Declared) &&
            !Into.isUserCode(*Declared)) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(Declared);
  }
  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isDependentContext() && !Into.Definitions.contains(Function))
      Into.Definitions[Function] = &Into.Functions.emplace_back(*Function);
    return true;
  }
  bool VisitLambdaExpr(const LambdaExpr *Lambda) override {
    return VisitFunctionDecl(Lambda->getCallOperator());
  }
  bool VisitVarDecl(const VarDecl *Variable) override {
    if (!Variable->isFileVarDecl())
      return true;
    addInitial(*Variable->getCanonicalDecl(), Variable->getInit());
    if (Variable->isThisDeclarationADefinition() && !Variable->isTemplated())
      Into.Globals.push_back(Variable);
    // As in "cl_event *all[] = {&first, &second};".
    if (const Expr *Value = Variable->getInit())
      forEachStmt(*Value, [&](const Stmt &Node) {
        const auto *Name = dyn_cast<DeclRefExpr>(&Node);
        const ValueDecl *Named = Name ? variableIn(Name) : nullptr;
        if (Named && !Named->getType().isConstQualified() &&
            !Named->getType()->isArrayType() &&
            (!Named->getType()->isPointerType() ||
             !handleKindOf(Named->getType()).empty()))
          Into.Initial.push_back({Kind::Exposed, Named, Name, Name});
      });
    return true;
  }
  bool VisitFieldDecl(const FieldDecl *Field) override {
    addInitial(*Field, Field->getInClassInitializer());
    return true;
  }
  bool VisitInitListExpr(const InitListExpr *Written) override {
    const InitListExpr *List =
        Written->isSemanticForm() ? Written : Written->getSemanticForm();
    const RecordDecl *Record =
        List->getType().isNull() ? nullptr : List->getType()->getAsRecordDecl();
    if (!Record)
      return true;
    // Base classes come first.
    const auto *Class = dyn_cast<CXXRecordDecl>(Record);
    for (auto [Field, Value] :
         llvm::zip(Record->fields(),
                   List->inits().drop_front(std::min(
                       List->getNumInits(), Class ? Class->getNumBases() : 0))))
      if (!isa_and_present<ImplicitValueInitExpr, CXXDefaultInitExpr>(Value))
        addInitial(*Field, Value);
    return true;
  }
  bool VisitStringLiteral(const StringLiteral *Literal) override {
    if (Literal->getCharByteWidth() == 1)
      Into.Literals.push_back(Literal);
    return true;
  }

private:
  void addInitial(const ValueDecl &Variable, const Expr *Value) {
    const auto *Made = dyn_cast_or_null<CXXConstructExpr>(bare(Value));
    if (Value && !Value->isInstantiationDependent() &&
        (!Made || Made->getNumArgs()))
      Into.Initial.push_back(
          {Kind::Assigned, &Variable, Value, nullptr, Value});
  }

  HostFacts &Into;
};

HostFacts::HostFacts(const ParsedHost &Parsed) : Parsed(Parsed) {
  Collector(*this).TraverseDecl(context().getTranslationUnitDecl());
  for (const Mention &Next : Initial)
    ByVariable[Next.Of].push_back(&Next);
  for (const HostFunction &Function : Functions) {
    llvm::append_range(Calls, llvm::make_pointer_range(Function.calls()));
    for (const Mention &Next : Function.mentions())
      ByVariable[Next.Of].push_back(&Next);
  }
}

HostFacts::~HostFacts() = default;

const HostTrace &HostFacts::trace() const {
  assert(Kernels && "the trace needs the kernels");
  if (!Trace)
    Trace = traceOf(*this);
  return *Trace;
}

ArrayRef<const FunctionDecl *> HostFacts::unfinished() const {
  return Trace ? ArrayRef(Trace->Unfinished) : ArrayRef<const FunctionDecl *>();
}

Finding &HostFacts::noteCallers(Finding &Found, const Site &At) const {
  for (const Expr *Caller : At.Callers)
    Found.note(locate(*Caller), "when it is called from here").anchor();
  return Found;
}

std::vector<std::pair<const CallExpr *, const HostFunction *>>
HostFacts::callersOf(const FunctionDecl &Callee) const {
  std::vector<std::pair<const CallExpr *, const HostFunction *>> Found;
  for (const HostFunction &Function : Functions)
    forEachStmt(*Function.decl().getBody(), [&](const Stmt &Node) {
      if (const auto *Call = dyn_cast<CallExpr>(&Node);
          Call && !isa<CXXOperatorCallExpr>(Call) &&
          declaresSameEntity(Call->getDirectCallee(), &Callee))
        Found.emplace_back(Call, &Function);
    });
  return Found;
}

const HostFunction *HostFacts::definitionOf(const FunctionDecl *Callee) const {
  return Callee ? Definitions.lookup(Callee->getDefinition()) : nullptr;
}

bool HostFacts::usesExceptions() const {
  return Parsed.preprocessor().isMacroDefined("CL_HPP_ENABLE_EXCEPTIONS") ||
         Parsed.preprocessor().isMacroDefined("__CL_ENABLE_EXCEPTIONS");
}

ArrayRef<const Mention *>
HostFacts::mentionsOf(const ValueDecl &Variable) const {
  auto Found = ByVariable.find(&Variable);
  return Found == ByVariable.end() ? ArrayRef<const Mention *>()
                                   : ArrayRef(Found->second);
}

bool HostFacts::ever(const ValueDecl &Variable, Kind Does) const {
  return llvm::any_of(mentionsOf(Variable),
                      [&](const Mention *Next) { return Next->Does == Does; });
}

bool HostFacts::isTracked(const ValueDecl *Variable) const {
  const auto *Local = dyn_cast_or_null<VarDecl>(Variable);
  return Local && Local->hasLocalStorage() && !isa<ParmVarDecl>(Local) &&
         !Local->getType()->isReferenceType() &&
         !Local->hasAttr<CleanupAttr>() && !ever(*Local, Kind::Exposed);
}

/// What one object's field is set to then says nothing of another's.
static bool isOfSeveralObjects(ArrayRef<const Mention *> OfField) {
  llvm::DenseMap<const HostFunction *, const ValueDecl *> Objects;
  return llvm::any_of(OfField, [&](const Mention *Next) {
    const auto *Member = dyn_cast_or_null<MemberExpr>(Next->Name);
    if (!Member)
      return false;
    const ValueDecl *Object = variableIn(Member->getBase());
    return (!Object && !isa<CXXThisExpr>(bare(Member->getBase()))) ||
           Objects.try_emplace(Next->In, Object).first->second != Object;
  });
}

const Mention *HostFacts::definitionAt(const Expr *Name,
                                       const HostFunction *In) const {
  const ValueDecl *Variable = variableIn(Name);
  if (!Variable || isa<ParmVarDecl>(Variable))
    return nullptr;
  QualType Type = Variable->getType();
  bool IsFixed = Type.isConstant(context());
  if (!IsFixed && (ever(*Variable, Kind::Exposed) || Type->isReferenceType()))
    return nullptr;
  std::vector<const Mention *> Candidates = mentionsOf(*Variable).vec();
  if (isa<FieldDecl>(Variable) && !handleKindOf(Type).empty() &&
      isOfSeveralObjects(Candidates))
    return nullptr;
  if (In && isTracked(Variable) && In->blockOf(*bare(Name)))
    Candidates = In->around(*Variable, *bare(Name), Direction::Backward);
  // Another file may give a number or a text another value. It would hardly
  // give a handle another meaning.
  else if (!IsFixed && !isTracked(Variable) && handleKindOf(Type).empty() &&
           (isa<FieldDecl>(Variable) || Type->isIntegerType()))
    return nullptr;
  llvm::erase_if(Candidates, [&](const Mention *Next) {
    return !Next->defines() || Next->Does == Kind::Declared ||
           (Type->isPointerType() && Next->Value && isNull(Next->Value));
  });
  return Candidates.size() == 1 ? Candidates.front() : nullptr;
}

const Expr *HostFacts::originOf(const Expr *Value,
                                const HostFunction *&In) const {
  for (unsigned Step = 0; Step < MostSteps; ++Step) {
    const Mention *Defined = definitionAt(Value, In);
    if (!Defined || !Defined->Value)
      break;
    Value = Defined->Value;
    In = Defined->In;
  }
  return bare(Value);
}

const ApiCall *HostFacts::creatorOf(const Expr *Handle,
                                    const HostFunction *In) const {
  const Expr *Origin = originOf(Handle, In);
  return Origin && In ? In->callAt(Origin) : nullptr;
}

std::optional<int64_t> HostFacts::constantOf(const Expr *Value,
                                             const HostFunction *In,
                                             unsigned Depth) const {
  if (!Value || Depth > MostSteps)
    return std::nullopt;
  if (Expr::EvalResult Known; bare(Value)->EvaluateAsInt(Known, context()))
    return Known.Val.getInt().tryExtValue();
  auto Stepped = [&](const UnaryOperator &Step, bool IsAfter) {
    std::optional<int64_t> Before =
        constantOf(Step.getSubExpr(), In, Depth + 1);
    return Before && IsAfter ? *Before + (Step.isIncrementOp() ? 1 : -1)
                             : Before;
  };
  if (const auto *Step = dyn_cast<UnaryOperator>(bare(Value));
      Step && Step->isIncrementDecrementOp())
    return Stepped(*Step, Step->isPrefix());
  const Mention *Defined = definitionAt(Value, In);
  if (!Defined)
    return std::nullopt;
  if (const auto *Step = dyn_cast<UnaryOperator>(Defined->At);
      Step && !Defined->Value)
    return Stepped(*Step, /*IsAfter=*/true);
  return constantOf(Defined->Value, Defined->In, Depth + 1);
}

bool HostFacts::isNull(const Expr *Pointer) const {
  return Pointer && bare(Pointer)->isNullPointerConstant(
                        context(), Expr::NPC_ValueDependentIsNotNull);
}

} // namespace clcheck

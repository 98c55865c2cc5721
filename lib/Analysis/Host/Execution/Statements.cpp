#include "Analysis/Host/Execution/Interpreter.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace clcheck {

void Interpreter::merge(Flow &Into, Flow Other) {
  if (!Other)
    return;
  if (!Into) {
    Into = std::move(Other);
    return;
  }
  StepsLeft -= int64_t(Into->size() / 8);
  Into->join(*Other, &Numbers);
}

Interpreter::Flow Interpreter::split(const Term *Holds) {
  if (!Now)
    return std::nullopt;
  const Term *Fails = Numbers.negation(Holds);
  if (integerIn(Fails) == 0 || llvm::is_contained(Now->Conditions, Holds))
    return std::nullopt;
  if (integerIn(Fails) == 1 || llvm::is_contained(Now->Conditions, Fails))
    return std::exchange(Now, std::nullopt);
  Flow Else = Now;
  Now->Conditions.push_back(Holds);
  Else->Conditions.push_back(Fails);
  return Else;
}

Interpreter::Flow Interpreter::split(const Expr &Test) {
  const Expr *Inner = Test.IgnoreParenImpCasts();
  if (const auto *Not = dyn_cast<UnaryOperator>(Inner);
      Not && Not->getOpcode() == UO_LNot) {
    Flow Else = split(*Not->getSubExpr());
    return std::exchange(Now, std::move(Else));
  }
  const auto *Both = dyn_cast<BinaryOperator>(Inner);
  if (!Both || !Both->isLogicalOp())
    return split(truthOf(valueOf(&Test)));
  Flow Else = split(*Both->getLHS());
  if (Both->getOpcode() == BO_LAnd) {
    merge(Else, split(*Both->getRHS()));
    return Else;
  }
  Flow Then = std::exchange(Now, std::move(Else));
  Else = split(*Both->getRHS());
  merge(Now, std::move(Then));
  return Else;
}

void Interpreter::branch(const Expr &Test, llvm::function_ref<void()> Then,
                         llvm::function_ref<void()> Else) {
  Flow Other = split(Test);
  llvm::SaveAndRestore Doubted(Doubts, Doubts + (SinglePasses && Now && Other));
  Then();
  std::swap(Now, Other);
  Else();
  merge(Other, std::move(Now));
  Now = std::move(Other);
}

void Interpreter::repeat(llvm::function_ref<void()> Pass) {
  // Each rehearsal forgets something, so they end. The budget covers the rest.
  for (bool IsSteady = false; Now && !IsSteady;) {
    State Before = *Now;
    llvm::SaveAndRestore Rehearsing(Rehearsals, Rehearsals + 1);
    Pass();
    State After = Before;
    if (Now)
      After.join(*Now, nullptr);
    StepsLeft -= int64_t(After.size() / 4);
    IsSteady = After.keepsAllOf(Before) || StepsLeft <= 0;
    Now = std::move(After);
  }
  Pass();
  Now.reset();
}

/// The first passes are run one by one, as long as the test is decided: always
/// the very first, which is where a buffer is still unwritten. The others are
/// run at once, on what holds before each of them.
void Interpreter::executeLoop(const Expr *Test, const Stmt *Body,
                              const Expr *Step, bool TestsFirst) {
  constexpr unsigned MostPasses = 64;
  int64_t Stop = StepsLeft - (8000 >> std::min(2 * LoopDepth, 16U));
  llvm::SaveAndRestore Nested(LoopDepth, LoopDepth + 1);
  Flow Left;
  bool IsDecided = true;
  auto Check = [&] {
    Flow Done = Test ? split(*Test) : std::nullopt;
    IsDecided &= !Done || !Now;
    merge(Left, std::move(Done));
  };
  auto Pass = [&] {
    Flow Continued;
    llvm::SaveAndRestore OnBreak(frame().Broken, &Left);
    llvm::SaveAndRestore OnContinue(frame().Continued, &Continued);
    if (TestsFirst)
      Check();
    execute(Body);
    merge(Now, std::move(Continued));
    evaluate(Step);
    if (!TestsFirst)
      Check();
  };
  for (unsigned Count = 0;
       Now && (!Count ||
               (IsDecided && !Left && Count < MostPasses && StepsLeft > Stop));
       ++Count) {
    llvm::SaveAndRestore Single(SinglePasses, SinglePasses + 1);
    Pass();
  }
  repeat(Pass);
  Now = std::move(Left);
}

void Interpreter::executeRange(const CXXForRangeStmt &Loop) {
  execute(Loop.getInit());
  const Expr *Range = Loop.getRangeInit();
  llvm::SaveAndRestore<const Stmt *> At(Current, Range);
  Value Items = evaluate(Range);
  if (Range->isGLValue() && !Range->getType()->isArrayType())
    if (Value Held = load(Items, Range->getType());
        Held.Is == Value::Kind::Vector)
      Items = Held;
  const VarDecl &Item = *Loop.getLoopVariable();
  QualType Type = Item.getType();
  if (!Type->isReferenceType() || Type.getNonReferenceType().isConstQualified())
    access(Items, Misuse::Kind::ReadInTransfer);
  if (!Now)
    return;
  // Which item the loop is at is not followed.
  if (Items.Place)
    Now->escapeContents(*Items.Place);
  if (Type->isReferenceType() && !Type.getNonReferenceType().isConstQualified())
    Now->clobber(Items.plus(std::nullopt));
  Flow Left;
  repeat([&] {
    Flow Continued;
    llvm::SaveAndRestore OnBreak(frame().Broken, &Left);
    llvm::SaveAndRestore OnContinue(frame().Continued, &Continued);
    merge(Left, Now);
    frame().Variables[&Item] = &makeRegion(Region::Kind::Foreign);
    execute(Loop.getBody());
    merge(Now, std::move(Continued));
  });
  Now = std::move(Left);
}

void Interpreter::executeSwitch(const SwitchStmt &Switch) {
  execute(Switch.getInit());
  execute(Switch.getConditionVariableDeclStmt());
  const Term *Tested = valueOf(Switch.getCond()).Number;
  Tested = Tested ? Tested : Numbers.symbol();
  const Stmt *Default = nullptr;
  for (const SwitchCase *Next = Switch.getSwitchCaseList(); Next;
       Next = Next->getNextSwitchCase()) {
    const auto *Case = dyn_cast<CaseStmt>(Next);
    const Term *Label =
        Case && !Case->getRHS() ? valueOf(Case->getLHS()).Number : nullptr;
    if (!Case) {
      Default = Next;
      continue;
    }
    Flow Else =
        split(Numbers.binary(BO_EQ, Tested, Label ? Label : Numbers.symbol()));
    frame().Jumps[Case] = std::exchange(Now, std::move(Else));
  }
  Flow Left;
  (Default ? frame().Jumps[Default] : Left) = std::exchange(Now, std::nullopt);
  llvm::SaveAndRestore OnBreak(frame().Broken, &Left);
  llvm::SaveAndRestore Doubted(
      Doubts, Doubts + (SinglePasses && !Tested->isConstant()));
  execute(Switch.getBody());
  merge(Now, std::move(Left));
}

void Interpreter::declare(const VarDecl &Variable) {
  // A static of main begins once, as a local does.
  bool IsOwn =
      Variable.hasLocalStorage() ||
      (Variable.isStaticLocal() && frame().Function->isMain() && !LoopDepth);
  if (!IsOwn || !Now)
    return;
  QualType Type = Variable.getType();
  Value Address = temporary(Type);
  Address.Place->Variable = &Variable;
  frame().Variables[&Variable] = Address.Place;
  Now->change(*Address.Place).Others = Variable.isStaticLocal()
                                           ? Contents::Rest::Zero
                                           : Contents::Rest::Indeterminate;
  if (Variable.isStaticLocal())
    frame().Locals.pop_back();
  if (Variable.getInit())
    initialize(Address, Type, Variable.getInit());
  if (Now &&
      (Variable.hasAttr<CleanupAttr>() || isa<DecompositionDecl>(Variable)))
    Now->escape(Address);
}

void Interpreter::leaveScope(size_t First, const Stmt &End) {
  std::vector<const Region *> Ending(frame().Locals.begin() + First,
                                     frame().Locals.end());
  if (!Now)
    return;
  llvm::SaveAndRestore At(Current, &End);
  llvm::erase_if(Ending,
                 [&](const Region *Place) { return !Now->has(*Place); });
  // Destructors are not run, and one of the user's may wait, launch or write.
  for (const Region *Place : Ending) {
    const CXXRecordDecl *Class =
        Place->Variable ? Place->Variable->getType()->getAsCXXRecordDecl()
                        : nullptr;
    if (Class && Class->hasDefinition() && !Class->hasTrivialDestructor() &&
        Host.isUserCode(*Class)) {
      Now->escape(Value::startOf(*Place));
      runUnknownCode();
    }
  }
  // The end of the process takes the transfers with it.
  bool IsEndOfMain =
      frame().Function->isMain() &&
      (isa<ReturnStmt>(End) || &End == frame().Function->getBody());
  for (const Region *Place : Ending) {
    if (Place->Variable && !IsEndOfMain) {
      SmallVector<Value> Owned = {Value::startOf(*Place)};
      for (const auto &[Offset, Next] : (*Now)[*Place].Cells)
        if (Next.Held.Is == Value::Kind::Vector &&
            !(*Now)[*Next.Held.Place].IsEscaped)
          Owned.push_back(Next.Held);
      for (const Value &Memory : Owned)
        access(Memory, Misuse::Kind::FreedInTransfer);
    }
    Now->remove(*Place);
  }
}

void Interpreter::execute(const Stmt *Node) {
  if (!Node)
    return;
  if (const auto *Expression = dyn_cast<Expr>(Node)) {
    evaluate(Expression);
  } else if (const auto *Block = dyn_cast<CompoundStmt>(Node)) {
    size_t First = frame().Locals.size();
    for (const Stmt *Next : Block->body())
      execute(Next);
    leaveScope(First, *Block);
    frame().Locals.resize(First);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
    for (const Decl *Next : Declaration->decls())
      if (const auto *Variable = dyn_cast<VarDecl>(Next))
        declare(*Variable);
  } else if (const auto *If = dyn_cast<IfStmt>(Node)) {
    execute(If->getInit());
    execute(If->getConditionVariableDeclStmt());
    if (If->getCond())
      branch(
          *If->getCond(), [&] { execute(If->getThen()); },
          [&] { execute(If->getElse()); });
  } else if (const auto *For = dyn_cast<ForStmt>(Node)) {
    execute(For->getInit());
    executeLoop(For->getCond(), For->getBody(), For->getInc(),
                /*TestsFirst=*/true);
  } else if (const auto *While = dyn_cast<WhileStmt>(Node)) {
    executeLoop(While->getCond(), While->getBody(), nullptr,
                /*TestsFirst=*/true);
  } else if (const auto *Do = dyn_cast<DoStmt>(Node)) {
    // The "do { ... } while (0)" of a macro is no loop.
    if (bool Repeats = true;
        Do->getCond()->EvaluateAsBooleanCondition(Repeats, Context) &&
        !Repeats) {
      Flow Left;
      llvm::SaveAndRestore OnBreak(frame().Broken, &Left);
      llvm::SaveAndRestore OnContinue(frame().Continued, &Left);
      execute(Do->getBody());
      merge(Now, std::move(Left));
    } else {
      executeLoop(Do->getCond(), Do->getBody(), nullptr, /*TestsFirst=*/false);
    }
  } else if (const auto *Range = dyn_cast<CXXForRangeStmt>(Node)) {
    if (Now)
      executeRange(*Range);
  } else if (const auto *Switch = dyn_cast<SwitchStmt>(Node)) {
    executeSwitch(*Switch);
  } else if (isa<LabelStmt, SwitchCase>(Node)) {
    if (auto Waiting = frame().Jumps.extract(Node))
      merge(Now, std::move(Waiting.mapped()));
    const auto *Label = dyn_cast<LabelStmt>(Node);
    execute(Label ? Label->getSubStmt() : cast<SwitchCase>(Node)->getSubStmt());
  } else if (const auto *Marked = dyn_cast<AttributedStmt>(Node)) {
    execute(Marked->getSubStmt());
  } else if (const auto *Try = dyn_cast<CXXTryStmt>(Node)) {
    execute(Try->getTryBlock());
  } else if (const auto *Captured = dyn_cast<OMPExecutableDirective>(Node)) {
    if (Captured->hasAssociatedStmt())
      execute(Captured->getRawStmt());
  } else if (Now && !isa<NullStmt>(Node)) {
    jump(*Node);
  }
}

void Interpreter::jump(const Stmt &Node) {
  Flow *To = nullptr;
  if (const auto *Return = dyn_cast<ReturnStmt>(&Node)) {
    if (Return->getRetValue())
      initialize(frame().Result, frame().Function->getReturnType(),
                 Return->getRetValue());
    // A vector that is returned lives on.
    if (Now && frame().Function->getReturnType()->isRecordType())
      for (const Region *Place : frame().Locals)
        if (Place->Variable && Place->Variable == Return->getNRVOCandidate())
          Now->remove(*Place);
    leaveScope(0, Node);
    To = &frame().Returned;
  } else if (const auto *Goto = dyn_cast<GotoStmt>(&Node)) {
    // A path that jumps back is not followed further.
    To = &frame().Jumps[Goto->getLabel()->getStmt()];
  } else if (isa<BreakStmt, ContinueStmt>(Node)) {
    To = isa<BreakStmt>(Node) ? frame().Broken : frame().Continued;
  } else if (isa<AsmStmt>(Node)) {
    runUnknownCode();
    return;
  }
  Flow Leaving = std::exchange(Now, std::nullopt);
  if (To)
    merge(*To, std::move(Leaving));
}

} // namespace clcheck

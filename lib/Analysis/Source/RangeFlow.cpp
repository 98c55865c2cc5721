#include "Analysis/Source/RangeFlow.h"
#include "Analysis/Source/BuiltinRanges.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Analysis/Analyses/PostOrderCFGView.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/MapVector.h"
#include <cmath>

using namespace clang;

namespace clcheck {

Interval FunctionRanges::of(const Expr &Computed) const {
  for (const Expr *Node = &Computed;;) {
    Node = Node->IgnoreParens();
    if (auto Known = Values.find(Node); Known != Values.end())
      return Known->second;
    // The graph has no element for these wrappers.
    const auto *Wrapper = dyn_cast<FullExpr>(Node);
    if (!Wrapper)
      return {};
    Node = Wrapper->getSubExpr();
  }
}

namespace {

/// What is known of an expression other than a variable, such as in[i], since
/// it was tested or assigned.
struct Remembered {
  const Expr *Subject;
  unsigned Shape;
  Interval Range;

  bool operator==(const Remembered &) const = default;
};

struct State {
  bool Reached = false;
  llvm::DenseMap<const VarDecl *, Interval> Variables;
  SmallVector<Remembered, 2> Memory;

  void unite(const State &Other);
  bool operator==(const State &) const = default;
};

class Flow {
public:
  Flow(const FunctionDecl &Function, CallRanges RangeOfCall)
      : Function(Function), Context(Function.getASTContext()),
        RangeOfCall(RangeOfCall) {}

  FunctionRanges run(ArrayRef<Interval> Parameters);

private:
  void findEscapes(const Stmt *Node, bool IsRead);
  bool isTracked(const VarDecl *Declared) const;
  unsigned shapeOf(const Expr &Subject) const;

  void widen(const State &Before, State &After) const;
  void execute(const Stmt &Node);
  Interval evaluate(const Expr &Node);
  Interval evaluateCast(const CastExpr &Cast);
  Interval evaluateUnary(const UnaryOperator &Unary);
  Interval evaluateBinary(const BinaryOperator &Binary);
  Interval load(const Expr &Place);
  Interval rangeOfConstants(const Expr &Initializer) const;
  void assign(const Expr &Place, Interval Value);
  void assume(const Expr &Condition, bool Holds, State &Into) const;
  void restrict(const Expr &Subject, Interval Range, State &Into) const;
  void alignToStride(const ForStmt &Loop, State &InBody) const;

  Interval valueOf(const Expr *Node) const { return Result.of(*Node); }
  Interval wholeOf(const Expr &Node) const {
    return rangeOfType(Node.getType(), Context);
  }

  const FunctionDecl &Function;
  ASTContext &Context;
  CallRanges RangeOfCall;
  llvm::DenseSet<const VarDecl *> Escaped;
  State Now;
  FunctionRanges Result;
};

} // namespace

void State::unite(const State &Other) {
  if (!Reached || !Other.Reached) {
    if (!Reached)
      *this = Other;
    return;
  }
  for (const auto &[Declared, Range] : Other.Variables)
    Variables[Declared] = Variables[Declared].unite(Range);
  SmallVector<Remembered, 2> Shared;
  for (const Remembered &Mine : Memory)
    for (const Remembered &Theirs : Other.Memory)
      if (Mine.Shape == Theirs.Shape)
        Shared.push_back(
            {Mine.Subject, Mine.Shape, Mine.Range.unite(Theirs.Range)});
  Memory = std::move(Shared);
}

/// The array or vector that Place is an element of, or null.
static const Expr *containerOf(const Expr &Place) {
  if (const auto *Lane = dyn_cast<ExtVectorElementExpr>(&Place))
    return Lane->isArrow() ? nullptr : Lane->getBase()->IgnoreParens();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Place)) {
    const Expr *Base = Element->getBase()->IgnoreParenImpCasts();
    return Base->getType()->isPointerType() ? nullptr : Base;
  }
  return nullptr;
}

/// The variable that Place is, or is an element of.
static const VarDecl *rootOf(const Expr &Place) {
  const Expr *Node = Place.IgnoreParens();
  while (const Expr *Container = containerOf(*Node))
    Node = Container;
  const auto *Named = dyn_cast<DeclRefExpr>(Node);
  return Named ? dyn_cast<VarDecl>(Named->getDecl()) : nullptr;
}

static bool mentions(const Stmt *Node, const VarDecl *Declared) {
  if (const auto *Named = dyn_cast_or_null<DeclRefExpr>(Node))
    return Named->getDecl() == Declared;
  return Node && llvm::any_of(Node->children(), [&](const Stmt *Child) {
           return mentions(Child, Declared);
         });
}

/// A variable escapes when it is named other than to read or assign it.
void Flow::findEscapes(const Stmt *Node, bool IsRead) {
  if (!Node)
    return;
  if (const auto *Named = dyn_cast<DeclRefExpr>(Node)) {
    if (const auto *Declared = dyn_cast<VarDecl>(Named->getDecl()))
      if (!IsRead)
        Escaped.insert(Declared);
    return;
  }
  if (const auto *Place = dyn_cast<Expr>(Node)) {
    if (const Expr *Container = containerOf(*Place)) {
      findEscapes(Container, IsRead);
      if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Place))
        findEscapes(Element->getIdx(), false);
      return;
    }
  }
  const auto *Cast = dyn_cast<ImplicitCastExpr>(Node);
  const auto *Unary = dyn_cast<UnaryOperator>(Node);
  const auto *Binary = dyn_cast<BinaryOperator>(Node);
  bool Reads = (IsRead && isa<ParenExpr, ConditionalOperator>(Node)) ||
               isa<UnaryExprOrTypeTraitExpr>(Node) ||
               (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
               (Unary && Unary->isIncrementDecrementOp()) ||
               (Binary && Binary->isAssignmentOp());
  for (const Stmt *Child : Node->children())
    findEscapes(Child, Reads);
}

bool Flow::isTracked(const VarDecl *Declared) const {
  if (!Declared || !Declared->hasLocalStorage() || Escaped.contains(Declared) ||
      Declared->getDeclContext() != &Function)
    return false;
  QualType Type = Context.getBaseElementType(Declared->getType());
  return Type.getAddressSpace() != LangAS::opencl_local &&
         (Type->isArithmeticType() || Type->isVectorType());
}

unsigned Flow::shapeOf(const Expr &Subject) const {
  llvm::FoldingSetNodeID Shape;
  Subject.IgnoreParens()->Profile(Shape, Context, /*Canonical=*/true);
  return Shape.ComputeHash();
}

Interval Flow::rangeOfConstants(const Expr &Initializer) const {
  if (const auto *List = dyn_cast<InitListExpr>(&Initializer)) {
    Interval All = List->hasArrayFiller() ? Interval::exactly(0) : Interval();
    for (const Expr *Element : List->inits())
      All = All.unite(rangeOfConstants(*Element));
    return All;
  }
  Expr::EvalResult Folded;
  if (Initializer.isValueDependent() ||
      !Initializer.EvaluateAsRValue(Folded, Context))
    return wholeOf(Initializer);
  if (Folded.Val.isInt())
    return Interval::exactly(
        Folded.Val.getInt().roundToDouble(Folded.Val.getInt().isSigned()));
  if (Folded.Val.isFloat())
    return Interval::exactly(Folded.Val.getFloat().convertToDouble());
  return wholeOf(Initializer);
}

Interval Flow::load(const Expr &Place) {
  const VarDecl *Root = rootOf(Place);
  Interval Whole = wholeOf(Place);
  if (isTracked(Root)) {
    // An unset variable is another rule's concern.
    auto Known = Now.Variables.find(Root);
    return Known == Now.Variables.end() ? Interval::exactly(0) : Known->second;
  }
  if (Root && Root->getType().isConstant(Context) && Root->getInit() &&
      !isa<ParmVarDecl>(Root)) {
    // Keyed by the initialiser, so that a table is read once.
    auto [Entry, IsNew] = Result.Values.try_emplace(Root->getInit());
    if (IsNew)
      Entry->second = rangeOfConstants(*Root->getInit());
    return convertTo(Entry->second, Place.getType(), Context);
  }
  if (const FieldDecl *Field = Place.getSourceBitField())
    return Interval::ofInteger(Field->getBitWidthValue(), Whole.Low < 0);
  return Whole;
}

void Flow::assign(const Expr &Place, Interval Value) {
  const VarDecl *Root = rootOf(Place);
  bool IsWhole = isa<DeclRefExpr>(Place.IgnoreParens());
  unsigned Shape = IsWhole && isTracked(Root) ? 0 : shapeOf(Place);
  llvm::erase_if(Now.Memory, [&](const Remembered &Known) {
    return Known.Shape == Shape || (IsWhole && mentions(Known.Subject, Root));
  });
  if (isTracked(Root))
    Now.Variables[Root] = IsWhole ? Value : Now.Variables[Root].unite(Value);
  constexpr size_t MostRemembered = 16;
  if (Shape && Value != wholeOf(Place)) {
    if (Now.Memory.size() >= MostRemembered)
      Now.Memory.erase(Now.Memory.begin());
    Now.Memory.push_back({&Place, Shape, Value});
  }
}

Interval Flow::evaluateCast(const CastExpr &Cast) {
  switch (Cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_NoOp:
  case CK_IntegralCast:
  case CK_IntegralToFloating:
  case CK_FloatingToIntegral:
  case CK_FloatingCast:
  case CK_VectorSplat:
    return valueOf(Cast.getSubExpr());
  case CK_PointerToIntegral: {
    Interval Address = wholeOf(Cast);
    Address.IsSize = true;
    return Address;
  }
  default:
    return wholeOf(Cast);
  }
}

Interval Flow::evaluateUnary(const UnaryOperator &Unary) {
  Interval Operand = valueOf(Unary.getSubExpr());
  switch (Unary.getOpcode()) {
  case UO_Plus:
    return Operand;
  case UO_Minus:
    return Operand.withBounds(-Operand.High, -Operand.Low);
  case UO_Not:
    return Operand.withBounds(-Operand.High - 1, -Operand.Low - 1);
  case UO_LNot:
    return {Unary.getType()->isVectorType() ? -1.0 : 0.0, 1};
  default:
    break;
  }
  if (!Unary.isIncrementDecrementOp())
    return wholeOf(Unary);
  Interval Stepped = convertTo(
      Operand.apply(BO_Add, Interval::exactly(Unary.isIncrementOp() ? 1 : -1),
                    /*IsInteger=*/true),
      Unary.getType(), Context);
  assign(*Unary.getSubExpr(), Stepped);
  return Unary.isPrefix() ? Stepped : Operand;
}

Interval Flow::evaluateBinary(const BinaryOperator &Binary) {
  if (Binary.isComparisonOp() || Binary.isLogicalOp())
    return {Binary.getType()->isVectorType() ? -1.0 : 0.0, 1};
  Interval Value = valueOf(Binary.getRHS());
  BinaryOperatorKind Op = Binary.getOpcode();
  if (Binary.isCompoundAssignmentOp())
    Op = BinaryOperator::getOpForCompoundAssignment(Op);
  if (Op != BO_Assign && Op != BO_Comma)
    Value = valueOf(Binary.getLHS())
                .apply(Op, Value, Binary.getType()->hasIntegerRepresentation());
  Value.IsSize |= Op == BO_Sub && Binary.getRHS()->getType()->isPointerType();
  Value.IsSize |=
      (Op == BO_Div || Op == BO_Shr) && valueOf(Binary.getLHS()).IsSum;
  Value = convertTo(Value, Binary.getType(), Context);
  if (Binary.isAssignmentOp())
    assign(*Binary.getLHS(), Value);
  return Value;
}

Interval Flow::evaluate(const Expr &Node) {
  if (const auto *Cast = dyn_cast<CastExpr>(&Node))
    return evaluateCast(*Cast);
  if (const auto *Unary = dyn_cast<UnaryOperator>(&Node))
    return evaluateUnary(*Unary);
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    return evaluateBinary(*Binary);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&Node))
    return valueOf(Choice->getTrueExpr())
        .unite(valueOf(Choice->getFalseExpr()));
  if (const auto *Call = dyn_cast<CallExpr>(&Node)) {
    SmallVector<Interval> Arguments;
    for (const Expr *Argument : Call->arguments())
      Arguments.push_back(valueOf(Argument));
    return RangeOfCall(*Call, Arguments);
  }
  if (const auto *List = dyn_cast<InitListExpr>(&Node)) {
    Interval All = List->hasArrayFiller() ? Interval::exactly(0) : Interval();
    for (const Expr *Element : List->inits())
      All = All.unite(valueOf(Element));
    return All;
  }
  if (const auto *Literal = dyn_cast<CompoundLiteralExpr>(&Node))
    return valueOf(Literal->getInitializer());
  if (const auto *Lane = dyn_cast<ExtVectorElementExpr>(&Node))
    return Lane->isArrow() ? wholeOf(Node) : valueOf(Lane->getBase());
  // A reinterpretation keeps every value that both types have.
  if (const auto *Reinterpreted = dyn_cast<AsTypeExpr>(&Node)) {
    const Expr *From = Reinterpreted->getSrcExpr();
    bool Keeps =
        From->getType()->isIntegerType() && Node.getType()->isIntegerType();
    return Keeps ? valueOf(From) : wholeOf(Node);
  }
  if (Node.isGLValue())
    return load(Node);
  Interval Folded = rangeOfConstants(Node);
  Folded.IsSize = isa<UnaryExprOrTypeTraitExpr>(Node);
  return Folded;
}

void Flow::execute(const Stmt &Node) {
  if (const auto *Computed = dyn_cast<Expr>(&Node)) {
    if (Computed->getType().isNull())
      return;
    // What did not compile has no value to judge.
    Interval Value = isa<RecoveryExpr>(Computed) ? Interval::exactly(0)
                                                 : evaluate(*Computed);
    if (!Now.Memory.empty() &&
        isa<ArraySubscriptExpr, MemberExpr, ExtVectorElementExpr, DeclRefExpr,
            UnaryOperator, BinaryOperator, CallExpr>(Computed)) {
      unsigned Shape = shapeOf(*Computed);
      for (const Remembered &Known : Now.Memory)
        if (Known.Shape == Shape)
          Value = Known.Range;
    }
    Result.Values[Computed] = convertTo(Value, Computed->getType(), Context);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(&Node)) {
    for (const Decl *Declared : Declaration->decls()) {
      const auto *Local = dyn_cast<VarDecl>(Declared);
      llvm::erase_if(Now.Memory, [&](const Remembered &Known) {
        return mentions(Known.Subject, Local);
      });
      if (isTracked(Local) && Local->getInit())
        Now.Variables[Local] = valueOf(Local->getInit());
    }
  } else if (const auto *Return = dyn_cast<ReturnStmt>(&Node)) {
    if (Return->getRetValue())
      Result.Returned = Result.Returned.unite(valueOf(Return->getRetValue()));
  }
}

void Flow::restrict(const Expr &Subject, Interval Range, State &Into) const {
  const Expr *Node = Subject.IgnoreParens();
  if (Range.isEmpty()) {
    Into = State();
    return;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(Node)) {
    // (uint)v < 256 bounds v on both sides.
    const Expr *Inner = Cast->getSubExpr();
    bool Widens = Cast->getCastKind() == CK_IntegralCast &&
                  Context.getTypeSize(Inner->getType()) <=
                      Context.getTypeSize(Cast->getType()) &&
                  Range.within(wholeOf(*Inner));
    if (Widens || valueOf(Inner) == valueOf(Cast))
      restrict(*Inner, valueOf(Inner).intersect(Range), Into);
    return;
  }
  if (isa<DeclRefExpr>(Node) && isTracked(rootOf(*Node))) {
    Into.Variables[rootOf(*Node)] = Range;
  } else if (Range != valueOf(Node) && !Node->HasSideEffects(Context)) {
    unsigned Shape = shapeOf(*Node);
    llvm::erase_if(Into.Memory, [&](const Remembered &Known) {
      return Known.Shape == Shape;
    });
    Into.Memory.push_back({Node, Shape, Range});
  }
}

void Flow::assume(const Expr &Condition, bool Holds, State &Into) const {
  const Expr *Node = Condition.IgnoreParenImpCasts();
  if (!Into.Reached || Node->containsErrors() ||
      Node->getType()->isVectorType())
    return;
  if (const auto *Not = dyn_cast<UnaryOperator>(Node)) {
    if (Not->getOpcode() == UO_LNot)
      assume(*Not->getSubExpr(), !Holds, Into);
    return;
  }
  // A guard held in a variable that nothing assigns.
  if (const VarDecl *Held = rootOf(*Node)) {
    const Expr *Definition = Held->getInit();
    if (Definition && isa<DeclRefExpr>(Node) && !isa<ParmVarDecl>(Held) &&
        !mentions(Definition, Held) && valueOf(Definition).within({0, 1}))
      assume(*Definition, Holds, Into);
    return;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(Node);
  if (!Binary)
    return;
  const Expr &Left = *Binary->getLHS();
  const Expr &Right = *Binary->getRHS();
  if (Binary->getOpcode() == (Holds ? BO_LAnd : BO_LOr)) {
    assume(Left, Holds, Into);
    assume(Right, Holds, Into);
  }
  if (!Binary->isRelationalOp() && !Binary->isEqualityOp())
    return;
  BinaryOperatorKind Op =
      Holds ? Binary->getOpcode()
            : BinaryOperator::negateComparisonOp(Binary->getOpcode());
  bool IsInteger = Left.getType()->isIntegerType();
  restrict(Left, valueOf(&Left).given(Op, valueOf(&Right), IsInteger), Into);
  if (Into.Reached)
    restrict(Right,
             valueOf(&Right).given(BinaryOperator::reverseComparisonOp(Op),
                                   valueOf(&Left), IsInteger),
             Into);
}

static bool assigns(const Stmt *Node, const VarDecl *Declared) {
  const auto *Unary = dyn_cast_or_null<UnaryOperator>(Node);
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(Node);
  return (Unary && Unary->isIncrementDecrementOp() &&
          rootOf(*Unary->getSubExpr()) == Declared) ||
         (Binary && Binary->isAssignmentOp() &&
          rootOf(*Binary->getLHS()) == Declared) ||
         (Node && llvm::any_of(Node->children(), [&](const Stmt *Child) {
            return assigns(Child, Declared);
          }));
}

/// In "for (int i = 0; i < 255; i += 5)" the last i is 250.
void Flow::alignToStride(const ForStmt &Loop, State &InBody) const {
  const auto *Step = dyn_cast_or_null<CompoundAssignOperator>(Loop.getInc());
  if (!Step || Step->getOpcode() != BO_AddAssign || !InBody.Reached ||
      !Step->getType()->isIntegerType() || !isa<DeclRefExpr>(Step->getLHS()))
    return;
  const VarDecl *Counter = rootOf(*Step->getLHS());
  const Expr *Start = nullptr;
  if (const auto *Set = dyn_cast_or_null<BinaryOperator>(Loop.getInit());
      Set && Set->getOpcode() == BO_Assign && rootOf(*Set->getLHS()) == Counter)
    Start = Set->getRHS();
  else if (const auto *Declaration = dyn_cast_or_null<DeclStmt>(Loop.getInit());
           Declaration && llvm::is_contained(Declaration->decls(), Counter))
    Start = Counter->getInit();
  if (!Start || !isTracked(Counter))
    return;
  Interval First = valueOf(Start);
  Interval Stride = valueOf(Step->getRHS());
  Interval &Range = InBody.Variables[Counter];
  if (First.isConstant() && Stride.isConstant() && Stride.Low > 1 &&
      Range.Low >= First.Low &&
      Range.High + Stride.Low <= wholeOf(*Step).High && !Range.isEmpty() &&
      !assigns(Loop.getCond(), Counter) && !assigns(Loop.getBody(), Counter))
    Range.High -= std::fmod(Range.High - First.Low, Stride.Low);
}

/// Sends each bound that is still moving to the end of its type.
void Flow::widen(const State &Before, State &After) const {
  After.unite(Before);
  for (auto &[Declared, Range] : After.Variables) {
    Interval Old = Before.Variables.lookup(Declared);
    if (Old.isEmpty() || Range.within(Old))
      continue;
    Interval Whole = rangeOfType(Declared->getType(), Context);
    Range = Range.withBounds(Range.Low < Old.Low ? Whole.Low : Old.Low,
                             Range.High > Old.High ? Whole.High : Old.High);
    Range.IsStated = false;
    Range.IsSum = true;
    // A size_t that counts passes is a count of things, like an id.
    Range.IsSize |= isSizeType(Declared->getType());
  }
  llvm::erase_if(After.Memory, [&](const Remembered &Known) {
    return !llvm::is_contained(Before.Memory, Known);
  });
}

FunctionRanges Flow::run(ArrayRef<Interval> Parameters) {
  CFG::BuildOptions Options;
  Options.setAllAlwaysAdd();
  std::unique_ptr<CFG> Graph =
      CFG::buildCFG(&Function, Function.getBody(), &Context, Options);
  if (!Graph)
    return Result;
  findEscapes(Function.getBody(), false);
  State Start;
  Start.Reached = true;
  for (auto [Parameter, Range] : llvm::zip(Function.parameters(), Parameters))
    Start.Variables[Parameter] = Range;

  PostOrderCFGView Order(Graph.get());
  std::vector<State> Entries(Graph->getNumBlockIDs());
  std::vector<State> Exits(Graph->getNumBlockIDs());
  // Rounds: plain, then widening until stable, then plain to win bounds back.
  auto Round = [&](bool Widens) {
    bool Changed = false;
    Result.Returned = {};
    llvm::DenseSet<const CFGBlock *> Visited;
    for (const CFGBlock *Block : Order) {
      Now = Block == &Graph->getEntry() ? Start : State();
      bool IsLoopHead = false;
      for (const CFGBlock *From : Block->preds()) {
        if (!From)
          continue;
        IsLoopHead |= !Visited.contains(From);
        State Edge = Exits[From->getBlockID()];
        const Expr *Test = From->getLastCondition();
        if (Test && From->succ_size() == 2 &&
            !isa<SwitchStmt>(From->getTerminatorStmt()))
          assume(*Test, *From->succ_begin() == Block, Edge);
        if (const auto *Loop =
                dyn_cast_or_null<ForStmt>(From->getTerminatorStmt());
            Loop && *From->succ_begin() == Block)
          alignToStride(*Loop, Edge);
        Now.unite(Edge);
      }
      Visited.insert(Block);
      State &Entry = Entries[Block->getBlockID()];
      if (Widens && IsLoopHead)
        widen(Entry, Now);
      Changed |= IsLoopHead && Entry != Now;
      if (IsLoopHead)
        Entry = Now;
      for (const CFGElement &Element : *Block)
        if (auto Step = Element.getAs<CFGStmt>(); Step && Now.Reached)
          execute(*Step->getStmt());
      Exits[Block->getBlockID()] = std::move(Now);
    }
    return Changed;
  };
  constexpr unsigned MostRounds = 32;
  if (Round(false) && Round(false)) {
    for (unsigned Count = 0; Count < MostRounds && Round(true); ++Count)
      continue;
    Round(false);
    Round(false);
  }
  return std::move(Result);
}

FunctionRanges flowRanges(const FunctionDecl &Function,
                          ArrayRef<Interval> Parameters,
                          CallRanges RangeOfCall) {
  return Flow(Function, RangeOfCall).run(Parameters);
}

} // namespace clcheck

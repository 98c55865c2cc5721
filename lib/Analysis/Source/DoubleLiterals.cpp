#include "Analysis/Source/DoubleLiterals.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Expr.h"
#include "clang/Basic/DiagnosticSema.h"
#include <cmath>

using namespace clang;

namespace clcheck {

static bool isDouble(QualType Type) {
  return !Type.isNull() && Type->isDoubleType();
}

static bool computesInDouble(const Expr &Node) {
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(&Node))
    return isDouble(Update->getComputationResultType());
  if (const auto *Binary = dyn_cast<BinaryOperator>(&Node))
    return !Binary->isCommaOp() && !Binary->isLogicalOp() &&
           isDouble(Binary->getRHS()->getType());
  return isa<CallExpr>(Node) && isDouble(Node.getType());
}

static bool isExactInFloat(const FloatingLiteral *Literal) {
  double Value = Literal->getValueAsApproximateDouble();
  return static_cast<float>(Value) == Value;
}

/// One that does not is a double on purpose.
static bool fitsFloat(const FloatingLiteral *Literal) {
  double Value = Literal->getValueAsApproximateDouble();
  return Value == 0 || std::isnormal(static_cast<float>(Value));
}

/// 0.999999999 and 2147483647.0 are chosen to lie just below the number that
/// they round to, and two factors of 1e30 leave the range of float.
static bool roundsHarmlessly(const FloatingLiteral *Literal) {
  constexpr uint32_t LowMantissa = 0xFFF;
  constexpr double Largest = 1e15;
  double Value = Literal->getValueAsApproximateDouble();
  return isExactInFloat(Literal) ||
         ((llvm::bit_cast<uint32_t>(static_cast<float>(Value)) & LowMantissa) &&
          1 / Largest <= Value && Value <= Largest);
}

namespace {

class Finder final : public SyntaxListener {
public:
  explicit Finder(const SourceFacts &Source) : Source(Source) {
    // Without double precision, Clang makes each such literal a float.
    for (const CompilerDiagnostic &Said : Source.parsed().diagnostics())
      if (Said.Id == diag::warn_double_const_requires_fp64)
        Demoted.insert(Said.At);
  }

  void onDecl(const Decl &Declared) override {
    FloatHasAlias |= isAliasOfFloat(Declared);
  }
  void onStmt(const Stmt &Node) override;

  std::vector<DoubleExpression> Found;
  bool FloatHasAlias = false;

private:
  struct Ingredients : DoubleExpression {
    /// A float that is not constant is widened, and then computed with.
    bool WidensFloat = false;
    bool Computes = false;
  };

  void gather(const Expr &Node, Ingredients &Into);
  void add(const Expr &Root);

  const SourceFacts &Source;
  llvm::DenseSet<SourceLocation> Demoted;
  llvm::DenseSet<const Stmt *> Seen;
  /// Expressions of type double whose value goes straight into a float.
  llvm::DenseSet<const Stmt *> Narrowed;
};

} // namespace

bool isAliasOfFloat(const Decl &Declared) {
  auto HoldsFloats = [](QualType Type) {
    while (Type->isPointerType() || Type->isArrayType())
      Type = QualType(Type->getPointeeOrArrayElementType(), 0);
    return Type->hasFloatingRepresentation();
  };
  if (const auto *Alias = dyn_cast<TypedefNameDecl>(&Declared))
    return HoldsFloats(Alias->getUnderlyingType());
  const auto *Typed = dyn_cast<DeclaratorDecl>(&Declared);
  return Typed && Typed->getTypeSpecStartLoc().isMacroID() &&
         HoldsFloats(Typed->getType());
}

void Finder::gather(const Expr &Node, Ingredients &Into) {
  Seen.insert(&Node);
  if (const auto *Literal = dyn_cast<FloatingLiteral>(&Node))
    return Into.Literals.push_back(Literal);
  auto IsConstant = [&] { return Node.isEvaluatable(Source.context()); };
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&Node)) {
    Into.WidensFloat |= Cast->getCastKind() == CK_FloatingCast && !IsConstant();
    return;
  }
  const auto *Binary = dyn_cast<BinaryOperator>(&Node);
  if (isa<CompoundAssignOperator>(Node))
    Into.WidensFloat |= Node.getType()->isFloatingType();
  if (isa<CallExpr>(Node) || (Binary && !Binary->isComparisonOp()))
    Into.Computes |= !IsConstant();
  // Another argument may fit no overload for float.
  if (const auto *Call = dyn_cast<CallExpr>(&Node))
    for (const Expr *Argument : Call->arguments())
      Into.IsSameInFloat &= isDouble(Argument->IgnoreImpCasts()->getType());
  for (const Stmt *Child : Node.children())
    if (const auto *Operand = dyn_cast_or_null<Expr>(Child);
        Operand && isDouble(Operand->getType()))
      gather(*Operand, Into);
}

void Finder::add(const Expr &Root) {
  Ingredients Parts;
  gather(Root, Parts);
  bool AreExact = llvm::all_of(Parts.Literals, isExactInFloat);
  // Comparing with 0.0 or 0.5 gives the same answer in float, and compilers
  // know it.
  if (Parts.Literals.empty() || !Parts.WidensFloat ||
      !(Parts.Computes || (isa<BinaryOperator>(Root) && !AreExact)) ||
      !llvm::all_of(Parts.Literals, fitsFloat))
    return;
  // Cut to an integer, a rounding error becomes a whole step.
  Parts.IsSameInFloat &=
      (Narrowed.contains(&Root) || !isDouble(Root.getType())) &&
      llvm::all_of(Parts.Literals, roundsHarmlessly);
  Found.push_back({std::move(Parts.Literals), Parts.IsSameInFloat});
}

void Finder::onStmt(const Stmt &Node) {
  // A demoted literal has been rounded, so only its length tells if that
  // matters.
  constexpr size_t MostDigits = 8;
  const auto *Computed = dyn_cast<Expr>(&Node);
  if (!Computed || Computed->containsErrors() ||
      Computed->isInstantiationDependent())
    return;
  const auto *Cast = dyn_cast<CastExpr>(Computed);
  if ((Cast && Cast->getCastKind() == CK_FloatingCast) ||
      (isa<ParenExpr, UnaryOperator, ConditionalOperator>(Node) &&
       Narrowed.contains(&Node)))
    Narrowed.insert_range(Node.children());
  if (const auto *Literal = dyn_cast<FloatingLiteral>(Computed);
      Literal && Demoted.contains(Literal->getLocation()))
    Found.push_back({{Literal}, Source.textOf(*Literal).size() <= MostDigits});
  if (computesInDouble(*Computed) && !Seen.contains(Computed))
    add(*Computed);
}

std::vector<DoubleExpression> findDoubleExpressions(const SourceFacts &Source) {
  Finder Search(Source);
  Source.traverse(Search);
  if (!Search.Found.empty() &&
      (Search.FloatHasAlias || Source.parsed().mentions("double")))
    for (DoubleExpression &Next : Search.Found)
      Next.IsSameInFloat &= isDouble(Next.Literals.front()->getType()) &&
                            llvm::all_of(Next.Literals, isExactInFloat);
  return std::move(Search.Found);
}

} // namespace clcheck

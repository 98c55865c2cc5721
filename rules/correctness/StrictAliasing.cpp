#include "Analysis/Source/SourceFacts.h"
#include "Core/Rule.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/Expr.h"
#include "clang/AST/ParentMapContext.h"

using namespace clang;

namespace clcheck {
namespace {

/// A compiler may take accesses of different types to touch different objects,
/// and so reorder them or drop a store.
class StrictAliasing final : public Rule {
public:
  void checkStmt(const Stmt &Node, SourceFacts &Source, Reporter &) override {
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(&Node))
      noteCast(*Cast, Source);
    const ValueDecl *Named = declOf(Node);
    if (Named && !UnderCasts.contains(&Node))
      UsedAsDeclared.insert(Named);
  }

  void checkProgram(SourceFacts &Source, Reporter &Report) override {
    // One object lacks one union, however often it is cast.
    llvm::DenseSet<const ValueDecl *> Reported;
    for (auto [Cast, Object, Held] : Puns) {
      const auto *Variable = dyn_cast<VarDecl>(Object);
      bool StartsSet = Variable && !Variable->getType()->isPointerType() &&
                       (isa<ParmVarDecl>(Variable) || Variable->hasInit());
      if (!(Variable && Variable->isLocalVarDeclOrParm()) &&
          !UsedAsDeclared.contains(Object))
        Source.keepAll();
      if ((!StartsSet && !UsedAsDeclared.contains(Object)) ||
          !Reported.insert(Object).second)
        continue;
      Finding &Found = Report.warn(
          Source.locate(*Cast),
          "'{0}' is accessed both as '{1}' and, through this cast, as '{2}'",
          Object->getName(), Source.nameOf(Held),
          Source.nameOf(Cast->getType()->getPointeeType()));
      Found.note(
          Found.At,
          "the compiler may reorder those accesses, or drop one; use a union, "
          "or convert values with as_type");
      Source.noteMacro(Found, Cast->getBeginLoc());
    }
  }

private:
  static const ValueDecl *declOf(const Stmt &Node) {
    if (const auto *Member = dyn_cast<MemberExpr>(&Node))
      return Member->getMemberDecl();
    const auto *Named = dyn_cast<DeclRefExpr>(&Node);
    return Named ? Named->getDecl() : nullptr;
  }

  /// The variable or field that an address lies in; null if it is not plain, or
  /// is part of a union.
  static const Expr *objectAt(const Expr &Address) {
    const Expr *Node = Address.IgnoreParenCasts();
    if (const auto *Unary = dyn_cast<UnaryOperator>(Node))
      return objectAt(*Unary->getSubExpr());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node))
      return objectAt(*Element->getBase());
    if (const auto *Sum = dyn_cast<BinaryOperator>(Node);
        Sum && Sum->isAdditiveOp())
      return objectAt(*Sum->getLHS());
    if (const auto *Member = dyn_cast<MemberExpr>(Node)) {
      const auto *Field = dyn_cast<FieldDecl>(Member->getMemberDecl());
      return Field && !Field->getParent()->isUnion() &&
                     objectAt(*Member->getBase())
                 ? Node
                 : nullptr;
    }
    return dyn_cast<DeclRefExpr>(Node);
  }

  /// The scalars that a type is made of, without their signs. False if it may
  /// stand for any.
  static bool addScalars(QualType Held, ASTContext &Context,
                         llvm::SmallVectorImpl<const Type *> &Scalars) {
    for (const auto *Alias = Held->getAs<TypedefType>(); Alias;
         Alias = Alias->desugar()->getAs<TypedefType>())
      if (Alias->getDecl()->hasAttr<MayAliasAttr>())
        return false;
    Held = Context.getBaseElementType(Held.getCanonicalType());
    if (const RecordDecl *Record = Held->getAsRecordDecl())
      return !Record->isUnion() && !Record->hasAttr<MayAliasAttr>() &&
             !Record->field_empty() &&
             llvm::all_of(Record->fields(), [&](const FieldDecl *Field) {
               return addScalars(Field->getType(), Context, Scalars);
             });
    if (const auto *Vector = Held->getAs<VectorType>())
      Held = Vector->getElementType();
    if (!Held->isBuiltinType() || !Held->isArithmeticType() ||
        Held->isCharType())
      return false;
    Scalars.push_back(
        (Held->isSignedIntegerType()
             ? Context.getCorrespondingUnsignedType(Held.getUnqualifiedType())
             : Held)
            .getCanonicalType()
            .getTypePtr());
    return true;
  }

  /// The built-ins that take a pointer, such as vload_half, are the way to
  /// reinterpret memory; and an address that is only compared touches nothing.
  static bool isForAccess(const Expr &Pointer, const SourceFacts &Source) {
    DynTypedNodeList Above = Source.context().getParents(Pointer);
    const Expr *Parent = Above.empty() ? nullptr : Above[0].get<Expr>();
    if (!Parent)
      return !Above.empty() && Above[0].get<VarDecl>();
    if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
      return Binary->isAssignmentOp() ||
             (Binary->isAdditiveOp() && isForAccess(*Parent, Source));
    if (isa<ParenExpr, ImplicitCastExpr>(Parent))
      return isForAccess(*Parent, Source);
    return isa<UnaryOperator, ArraySubscriptExpr, MemberExpr, CallExpr>(
               Parent) &&
           Source.builtinCalledBy(*Parent).empty();
  }

  void noteCast(const ExplicitCastExpr &Cast, SourceFacts &Source) {
    if (!Cast.getType()->isPointerType() || Cast.containsErrors() ||
        Cast.isInstantiationDependent())
      return;
    const Expr *Object = objectAt(Cast);
    if (!Object)
      return;
    UnderCasts.insert(Object);
    QualType From = Cast.IgnoreParenCasts()->getType();
    if (From->isPointerType())
      From = From->getPointeeType();
    else if (!From->isArrayType())
      return;
    ASTContext &Context = Source.context();
    llvm::SmallVector<const Type *> Old, New;
    if (From.getAddressSpace() == LangAS::opencl_private &&
        addScalars(From, Context, Old) &&
        addScalars(Cast.getType()->getPointeeType(), Context, New) &&
        llvm::none_of(New,
                      [&](const Type *Scalar) {
                        return llvm::is_contained(Old, Scalar);
                      }) &&
        isForAccess(Cast, Source)) {
      Source.keep(Source.currentFunction());
      Puns.push_back(
          {&Cast, declOf(*Object), Context.getBaseElementType(From)});
    }
  }

  struct Pun {
    const ExplicitCastExpr *Cast;
    const ValueDecl *Object;
    QualType Held;
  };
  std::vector<Pun> Puns;
  llvm::DenseSet<const Stmt *> UnderCasts;
  /// Storage that is only ever reached through casts has no other type.
  llvm::DenseSet<const ValueDecl *> UsedAsDeclared;
};

const RegisterRule<StrictAliasing>
    Entry("strict-aliasing", RuleGroup::Correctness,
          "a private object that is accessed as two types");

} // namespace
} // namespace clcheck

#include "Frontend/Lowering.h"
#include "Frontend/ParsedProgram.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclGroup.h"
#include "clang/AST/Expr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/Basic/Builtins.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"

using namespace clang;

namespace clcheck {

FunctionSet reachableFrom(ArrayRef<const FunctionDecl *> Kernels) {
  FunctionSet Reached(Kernels.begin(), Kernels.end());
  SmallVector<const Stmt *> Pending;
  llvm::SmallPtrSet<const VarDecl *, 2> Blocks;
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    Pending.push_back(Reached[Next]->getBody());
    while (!Pending.empty()) {
      const Stmt *Node = Pending.pop_back_val();
      if (!Node)
        continue;
      llvm::append_range(Pending, Node->children());
      if (const auto *Block = dyn_cast<BlockExpr>(Node))
        Pending.push_back(Block->getBody());
      const auto *Named = dyn_cast<DeclRefExpr>(Node);
      if (!Named)
        continue;
      if (const auto *Function = dyn_cast<FunctionDecl>(Named->getDecl()))
        if (const FunctionDecl *Definition = Function->getDefinition())
          Reached.insert(Definition);
      // A block at program scope is called through its variable.
      if (const auto *Holder = dyn_cast<VarDecl>(Named->getDecl());
          Holder && Holder->getType()->isBlockPointerType() &&
          Blocks.insert(Holder).second)
        Pending.push_back(Holder->getAnyInitializer());
    }
  }
  return Reached;
}

static void addFields(QualType Type, const std::string &Name, uint64_t Offset,
                      const ASTContext &Context, Variable &Whole) {
  // A longer array is a table, and no list of sizes.
  constexpr uint64_t MostElements = 8;
  constexpr size_t MostFields = 64;
  uint64_t Size = Context.getTypeSizeInChars(Type).getQuantity();
  const RecordDecl *Record = Type->getAsRecordDecl();
  if (Type->isIntegralOrEnumerationType() && Whole.Fields.size() < MostFields) {
    Whole.Fields.push_back(
        {.Name = Name,
         .At = Whole.At,
         .IsInteger = true,
         .IsSigned = Type->isSignedIntegerOrEnumerationType(),
         .ElementSize = Size,
         .Offset = Offset});
  } else if (const auto *Array = Context.getAsConstantArrayType(Type)) {
    uint64_t Count = Array->getZExtSize();
    for (uint64_t Index = 0; Count <= MostElements && Index < Count; ++Index)
      addFields(Array->getElementType(), llvm::formatv("{0}[{1}]", Name, Index),
                Offset + Index * (Size / Count), Context, Whole);
  } else if (Record && !Record->isUnion() && !Record->isInvalidDecl()) {
    for (const FieldDecl *Field : Record->getDefinitionOrSelf()->fields())
      if (!Field->isBitField() && !Field->getType()->isIncompleteType())
        addFields(Field->getType(),
                  Field->getName().empty()
                      ? Name
                      : Name + "." + Field->getNameAsString(),
                  Offset + Context.getFieldOffset(Field) / 8, Context, Whole);
  }
}

Variable describe(const VarDecl &Declared, const ParsedProgram &Parsed) {
  const ASTContext &Context = Parsed.context();
  QualType Type = Declared.getType();
  Variable Result{Declared.getNameAsString(),
                  Parsed.locator().locate(Declared.getLocation())};
  Result.IsInteger = Type->isIntegralOrEnumerationType();
  Result.IsSigned = Type->hasSignedIntegerRepresentation();
  Result.IsPointer = Type->isPointerType();
  if (Type->isImageType()) {
    std::string Name = Type.getCanonicalType().getAsString();
    Result.Image =
        StringRef(Name).contains("read_write")   ? ImageAccess::ReadWrite
        : StringRef(Name).contains("write_only") ? ImageAccess::WriteOnly
                                                 : ImageAccess::ReadOnly;
  }
  if (Result.IsPointer) {
    Type = Type->getPointeeType();
  } else {
    while (const auto *Array = Context.getAsConstantArrayType(Type)) {
      Result.Lengths.push_back(Array->getZExtSize());
      Type = Array->getElementType();
    }
  }
  if (Declared.isInvalidDecl() || Type->isIncompleteType() ||
      Type->isDependentType())
    return Result;
  Result.ElementSize =
      std::max<int64_t>(1, Context.getTypeSizeInChars(Type).getQuantity());
  if (isa<ParmVarDecl>(Declared) && Declared.getType()->isRecordType())
    addFields(Type, Result.Name, 0, Context, Result);
  return Result;
}

/// Follows the links that CodeGenOptions::EmitDeclMetadata leaves in the IR.
static void describeVariables(LoweredProgram &Lowered,
                              const ParsedProgram &Parsed) {
  auto Attach = [&](llvm::Value &Storage, const llvm::MDOperand &Address) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): Clang stored it as a number.
    const auto *Declared = reinterpret_cast<const Decl *>(
        llvm::mdconst::extract<llvm::ConstantInt>(Address)->getZExtValue());
    if (const auto *Named = dyn_cast<VarDecl>(Declared))
      Lowered.describe(Storage, describe(*Named, Parsed));
    else if (auto *Function = dyn_cast<llvm::Function>(&Storage))
      if (Function->isDeclaration() && !Declared->isImplicit() &&
          Parsed.locator().isUserCode(Declared->getLocation()))
        Function->addFnAttr(ExternalAttribute);
  };
  if (auto *Globals =
          Lowered.Module->getNamedMetadata("clang.global.decl.ptrs"))
    for (const llvm::MDNode *Pair : Globals->operands())
      if (auto *Global = llvm::mdconst::dyn_extract_or_null<llvm::GlobalObject>(
              Pair->getOperand(0)))
        Attach(*Global, Pair->getOperand(1));
  unsigned Link = Lowered.Context.getMDKindID("clang.decl.ptr");
  for (llvm::Function &Function : *Lowered.Module)
    if (!Function.isDeclaration())
      for (llvm::Instruction &Slot : Function.getEntryBlock())
        if (const llvm::MDNode *Address = Slot.getMetadata(Link))
          Attach(Slot, Address->getOperand(0));
}

static bool hasLooseTypes(const ASTContext &Context) {
  auto IsPacked = [](const Decl *Declared) {
    return Declared->hasAttr<PackedAttr>() ||
           Declared->hasAttr<MaxFieldAlignmentAttr>();
  };
  return llvm::any_of(Context.getTypes(), [&](const Type *Known) {
    if (Known->isDependentType() || Known->isIncompleteType())
      return false;
    if (const auto *Record = dyn_cast<RecordType>(Known)) {
      const RecordDecl *Defined = Record->getDecl()->getDefinitionOrSelf();
      return IsPacked(Defined) || llvm::any_of(Defined->fields(), IsPacked);
    }
    const auto *Alias = dyn_cast<TypedefType>(Known);
    return Alias && Alias->getDecl()->hasAttr<AlignedAttr>() &&
           Context.getTypeAlign(Known) <
               Context.getTypeAlign(Known->getCanonicalTypeInternal());
  });
}

/// A vendor's built-ins cannot be lowered for lint's machine. As plain calls,
/// the analyses take them to do anything.
static void demoteVendorBuiltins(ASTContext &Context) {
  if (!Context.getAuxTargetInfo())
    return;
  for (Decl *Next : Context.getTranslationUnitDecl()->decls()) {
    auto *Function = dyn_cast<FunctionDecl>(Next);
    if (!Function ||
        !Context.BuiltinInfo.isAuxBuiltinID(Function->getBuiltinID()) ||
        Context.BuiltinInfo.hasCustomTypechecking(Function->getBuiltinID()))
      continue;
    Function->dropAttr<BuiltinAttr>();
    Function->setImplicit(false);
  }
}

std::unique_ptr<LoweredProgram> lower(ParsedProgram &Parsed,
                                      ArrayRef<const FunctionDecl *> Kernels) {
  CompilerInstance &Compiler = Parsed.compiler();
  DiagnosticsEngine &Diagnostics = Compiler.getDiagnostics();
  // Code generation would stop at a warning that -Werror made an error.
  Diagnostics.Reset(/*soft=*/true);
  Compiler.getCodeGenOpts().EmitDeclMetadata = true;

  demoteVendorBuiltins(Parsed.context());
  auto Lowered = std::make_unique<LoweredProgram>();
  // The inliner would copy each name, and make it unique.
  Compiler.getCodeGenOpts().DiscardValueNames = true;
  std::unique_ptr<CodeGenerator> Generator =
      CreateLLVMCodeGen(Compiler, "program", Lowered->Context);
  Generator->Initialize(Parsed.context());
  // Large programs define far more helpers than any kernel calls.
  FunctionSet Needed = reachableFrom(Kernels);
  bool IsCpp = Compiler.getLangOpts().CPlusPlus;
  for (Decl *Next : Parsed.topLevelDecls()) {
    const auto *Function = dyn_cast<FunctionDecl>(Next);
    if (IsCpp || !Function || Needed.contains(Function))
      Generator->HandleTopLevelDecl(DeclGroupRef(Next));
  }
  Generator->HandleTranslationUnit(Parsed.context());
  if (Diagnostics.hasErrorOccurred())
    return nullptr;
  for (const FunctionDecl *Kernel : Kernels)
    Lowered->Kernels[Kernel] =
        Generator->GetModule()->getFunction(Generator->GetMangledName(
            GlobalDecl(Kernel, KernelReferenceKind::Kernel)));
  Lowered->Module = Generator->ReleaseModule();
  Lowered->HasLooseTypes = hasLooseTypes(Parsed.context());
  Lowered->Context.setDiscardValueNames(false);
  describeVariables(*Lowered, Parsed);
  return Lowered;
}

} // namespace clcheck

#include "Analysis/Host/Bindings.h"
#include "Analysis/Host/Strings.h"
#include "Analysis/Source/SourceFacts.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace clcheck {

static void readValue(Binding &Bound, const HostFacts &Host) {
  const ApiCall &Call = *Bound.Call;
  ArrayRef<const Expr *> Given =
      ArrayRef(Call.Arguments).drop_front(Call.IsCpp ? 1 : 2);
  if (Given.size() == 2) {
    Bound.Size = Host.constantOf(Given[0], Call.In);
    Bound.Value = addressed(Given[1]);
    Bound.IsNull = Host.isNull(Given[1]);
    return;
  }
  // opencl.hpp takes the size from the type, and has its own ways for pointers
  // to shared memory and for its classes.
  QualType Type = Call.Parameters.back().getNonReferenceType();
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && Class->getIdentifier() && Class->getName() == "LocalSpaceArg") {
    Bound.IsNull = true;
  } else if (!handleKindOf(Type).empty()) {
    Bound.Value = Given[0];
  } else if (!Type->isPointerType() &&
             Type.isTriviallyCopyableType(Host.context())) {
    Bound.Value = Given[0];
    Bound.Size = Host.context().getTypeSizeInChars(Type).getQuantity();
  }
}

std::vector<Binding> bindingsIn(const HostFacts &Host) {
  std::vector<Binding> Found;
  for (const ApiCall *Call : Host.calls()) {
    if (Call->Name != "clSetKernelArg")
      continue;
    const ApiCall *Create = Host.creatorOf(Call->handle("kernel"), Call->In);
    if (!Create || Create->Name != "clCreateKernel")
      continue;
    std::optional<MappedText> Name =
        textOf(Create->argument(1), Create->In, Host);
    std::optional<int64_t> Index =
        Host.constantOf(Call->typed("cl_uint"), Call->In);
    if (!Name || !Index || *Index < 0)
      continue;
    Binding Bound{Call, Host.FindKernels(Name->Text), uint64_t(*Index)};
    if (Bound.Kernels.empty())
      continue;
    readValue(Bound, Host);
    if (const ApiCall *Made = Host.creatorOf(Bound.Value, Call->In);
        Made && Made->startsWith("clCreateBuffer"))
      Bound.Buffer = Made;
    Found.push_back(std::move(Bound));
  }
  return Found;
}

QualType elementTypeOf(const ApiCall &CreateBuffer, const HostFacts &Host) {
  const Expr *Size = nullptr;
  for (auto [Given, Type] :
       llvm::zip(CreateBuffer.Arguments, CreateBuffer.Parameters)) {
    QualType Passed = bare(Given)->getType();
    if (Type->isVoidPointerType() &&
        (Passed->isPointerType() || Passed->isArrayType()))
      if (QualType Element =
              Passed->isPointerType()
                  ? Passed->getPointeeType()
                  : Passed->getAsArrayTypeUnsafe()->getElementType();
          !Element->isVoidType() && !Element->isCharType())
        return Element;
    if (Type->isIntegerType())
      Size = Given;
  }
  const HostFunction *In = CreateBuffer.In;
  SmallVector<QualType> Measured;
  if (const auto *Product =
          dyn_cast_or_null<BinaryOperator>(Host.originOf(Size, In));
      Product && Product->getOpcode() == BO_Mul)
    forEachStmt(*Product, [&](const Stmt &Node) {
      if (const auto *Sizeof = dyn_cast<UnaryExprOrTypeTraitExpr>(&Node))
        Measured.push_back(Sizeof->getTypeOfArgument());
    });
  // A size in scalars may be of anything.
  return Measured.size() == 1 && Measured[0]->isRecordType() ? Measured[0]
                                                             : QualType();
}

} // namespace clcheck

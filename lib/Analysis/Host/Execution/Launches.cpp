#include "Analysis/Host/Execution/Interpreter.h"

using namespace clang;

namespace clcheck {

using Kind = KernelArgument::Kind;

void Interpreter::bind(const ApiObject *Kernel, std::optional<int64_t> Index,
                       KernelArgument Given, QualType Type) {
  if (!Kernel || !Index || *Index < 0) {
    if (Given.Memory)
      Now->escape(*Given.Memory);
    if (Kernel)
      Now->escape(*Kernel);
    Now->forgetArgument(Kernel ? *Kernel : ApiObject(), std::nullopt);
    return;
  }
  if (isNoting() && !Kernel->Kernels.empty())
    Trace.Bindings.push_back({site(), Kernel, uint64_t(*Index), Given, Type});
  if ((*Now)[*Kernel].IsEscaped) {
    Now->forgetArgument(*Kernel, *Index);
    // Another handle to the kernel may launch it, and so write the buffer.
    if (Given.Memory && !Kernel->IsForeign)
      Now->escape(*Given.Memory);
  }
  Now->change(*Kernel).Arguments[*Index] = std::move(Given);
}

void Interpreter::setArgument(const ApiObject *Kernel,
                              std::optional<int64_t> Index, const Term *Bytes,
                              const Value &Pointer, const Expr *Written) {
  if (Pointer.isNull())
    return bind(Kernel, Index, {Kind::Local, Bytes}, {});
  QualType Type = Pointer.IsAddress ? Pointer.Pointee : QualType();
  KernelArgument Given{Kind::Unknown, Bytes};
  if (!Pointer.Place || !Pointer.Offset || Pointer.Pointee.isNull()) {
    if (Pointer.Place)
      Now->escapeContents(*Pointer.Place);
    return bind(Kernel, Index, Given, Type);
  }
  Value First = load(Pointer, Pointer.Pointee);
  if (First.Object) {
    Given.Memory = use(First, Written);
    Given.Is = Given.Memory->Kind == "mem" ? Kind::Memory : Kind::Unknown;
  } else if (std::optional<int64_t> Size = integerIn(Bytes);
             Size > 0 && Size <= 4096) {
    Given.Is = Kind::Value;
    for (const auto &[Offset, Next] : (*Now)[*Pointer.Place].Cells)
      if (int64_t Start = Offset - *Pointer.Offset;
          Next.Held.Number && !Next.IsReal && Start >= 0 &&
          Start + int64_t(Next.Bytes) <= *Size)
        Given.Integers.emplace_back(Start, Next.Bytes, Next.Held.Number);
    // A handle in a struct of its own.
    if (First.Is == Value::Kind::Record)
      Now->escapeContents(*Pointer.Place);
  }
  bind(Kernel, Index, std::move(Given), Type);
}

void Interpreter::setArgument(const ApiObject *Kernel,
                              std::optional<int64_t> Index,
                              const Invocation &Call, size_t Argument) {
  const Expr &Written = *Call.Arguments[Argument];
  QualType Type = Written.getType();
  Value Given = argument(Call, Argument);
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && Class->getIdentifier() && Class->getName() == "LocalSpaceArg") {
    std::vector<Value> Size = itemsOf(Given);
    return bind(Kernel, Index,
                {Kind::Local, Size.empty() ? nullptr : Size[0].Number}, {});
  }
  bool IsHandle = !handleKindOf(Type).empty();
  // It has its own ways for pointers to shared memory and for its containers.
  if (!IsHandle &&
      (Type->isPointerType() || !Type.isTriviallyCopyableType(Context))) {
    Now->escape(Given);
    return bind(Kernel, Index, {Kind::Unknown}, {});
  }
  Value Address = temporary(Type);
  store(Address, Type, Given);
  Address.Pointee = Type;
  Address.IsAddress = true;
  setArgument(Kernel, Index,
              IsHandle ? nullptr : Numbers.integer(int64_t(sizeOf(Type))),
              Address, &Written);
}

void Interpreter::readRanges(HostLaunch &Made,
                             std::optional<int64_t> Dimensions,
                             const Value &Offset, const Value &Global,
                             const Value &Local) {
  if (!Dimensions)
    return;
  if (*Dimensions < 1 || *Dimensions > 3) {
    Made.BadDimensions = Dimensions;
    return;
  }
  QualType Size = Context.getSizeType();
  auto Stride = int64_t(sizeOf(Size));
  for (auto [List, Into] : {std::pair(&Offset, &Made.Offset),
                            {&Global, &Made.Global},
                            {&Local, &Made.Local}}) {
    if (List->isNull())
      continue;
    if (std::optional<int64_t> Bytes =
            List->Place ? integerIn((*Now)[*List->Place].Bytes) : std::nullopt;
        Bytes && List->Offset == 0 && Stride <= *Bytes &&
        *Bytes < *Dimensions * Stride)
      Made.ShortList = *Bytes / Stride;
    for (int64_t Index = 0; Index < *Dimensions; ++Index) {
      const Term *Entry = load(List->plus(Index * Stride), Size).Number;
      Into->push_back(Entry ? Entry : Numbers.symbol());
    }
  }
}

void Interpreter::readRanges(HostLaunch &Made, const Value &Offset,
                             const Value &Global, const Value &Local) {
  size_t Dimensions = itemsOf(Global).size();
  for (auto [List, Into, Padding] : {std::tuple(&Offset, &Made.Offset, 0),
                                     {&Global, &Made.Global, 1},
                                     {&Local, &Made.Local, 1}}) {
    if (List->isNull())
      continue;
    std::vector<Value> Items = itemsOf(*List);
    for (size_t Index = 0; Index < Dimensions; ++Index)
      if (Index < Items.size() && Items[Index].Number)
        Into->push_back(Items[Index].Number);
      else
        Into->push_back(Index < Items.size() || Items.empty()
                            ? Numbers.symbol()
                            : Numbers.integer(Padding));
  }
}

void Interpreter::launch(HostLaunch Made) {
  if (!Made.Kernel)
    return Now->forgetArgument(ApiObject(), std::nullopt);
  const ApiObject &Kernel = *Made.Kernel;
  ObjectState Known = (*Now)[Kernel];
  // It may be one whose arguments were set through another handle.
  if (Known.IsEscaped && !Kernel.Made.Node)
    Now->forgetArgument(Kernel, std::nullopt);
  for (const KernelSignature *Signature : Kernel.Kernels)
    Made.Arguments.resize(
        std::max(Made.Arguments.size(), Signature->Parameters.size()),
        {{Known.IsEscaped ? Kind::Unknown : Kind::Unset}});
  for (const auto &[Index, Given] : Known.Arguments) {
    if (Given.Memory)
      checkAlive(*Given.Memory, llvm::formatv("argument {0}", Index));
    const ObjectState &Memory =
        Given.Memory ? (*Now)[*Given.Memory] : ObjectState();
    if (Index < Made.Arguments.size())
      Made.Arguments[Index] = {Given, Memory.IsUnwritten, Memory.Filled};
  }
  for (const auto &[Index, Given] : Known.Arguments) {
    bool OnlyReads =
        !Kernel.Kernels.empty() &&
        llvm::all_of(Kernel.Kernels, [&](const KernelSignature *Signature) {
          return Index < Signature->Parameters.size() &&
                 !Signature->Parameters[Index].Use.MayWrite;
        });
    if (!Given.Memory || OnlyReads || (*Now)[*Given.Memory].IsEscaped)
      continue;
    Now->change(*Given.Memory).IsUnwritten = false;
    Now->change(*Given.Memory).Filled = {};
  }
  Made.Conditions = Now->Conditions;
  if (isCertain())
    Trace.Launches.push_back(std::move(Made));
}

} // namespace clcheck

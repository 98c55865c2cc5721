#include "Analysis/Source/BuiltinRanges.h"
#include "Frontend/IR/Builtins.h"
#include "clang/AST/ASTContext.h"
#include <cmath>

using namespace clang;

namespace clcheck {

Interval rangeOfType(QualType Type, const ASTContext &Context) {
  Type = Context.getBaseElementType(Type);
  if (const auto *Vector = Type->getAs<VectorType>())
    Type = Vector->getElementType();
  if (Type->isIntegralOrEnumerationType())
    return Interval::ofInteger(Context.getIntWidth(Type),
                               Type->isSignedIntegerOrEnumerationType());
  return {-Interval::Infinity, Interval::Infinity, false, false};
}

bool isSizeType(QualType Type) {
  if (const auto *Builtin = Type->getAs<PredefinedSugarType>())
    return Builtin->getKind() == PredefinedSugarType::Kind::SizeT;
  const auto *Alias = Type->getAs<TypedefType>();
  return Alias && Alias->getDecl()->getName() == "size_t";
}

Interval convertTo(Interval Value, QualType Type, const ASTContext &Context) {
  Interval Whole = rangeOfType(Type, Context);
  if (std::isfinite(Whole.High))
    Value = Value.withBounds(std::trunc(Value.Low), std::trunc(Value.High));
  if (Value.within(Whole))
    return Value;
  Whole.IsSize = Value.IsSize;
  Whole.IsSum = Value.IsSum;
  return Whole;
}

static Interval rangeOfQuery(Query Asks, ArrayRef<Interval> Arguments,
                             Interval Whole, const LaunchFacts &Facts) {
  Whole.IsSize = true;
  if (Arguments.size() != 1 || !Arguments[0].isConstant() ||
      !Arguments[0].within({0, 2}))
    return Whole;
  auto Dimension = static_cast<size_t>(Arguments[0].Low);
  auto Stated = [&](const std::optional<Extent> &Size) {
    return Size ? static_cast<double>((*Size)[Dimension]) : 0;
  };
  double Local = Stated(Facts.LocalSize);
  double Global = Stated(Facts.GlobalSize);
  double Offset = Stated(Facts.GlobalOffset);
  double Groups = Local > 0 ? std::ceil(Global / Local) : 0;
  auto Between = [&](double Size, double Low, double High) {
    return Size > 0 ? Interval{Low, High, /*IsSize=*/true} : Whole;
  };
  switch (Asks) {
  case Query::GlobalId:
    return Between(Global, Offset, Offset + Global - 1);
  case Query::LocalId:
    return Between(Local, 0, Local - 1);
  case Query::GroupId:
    return Between(Groups, 0, Groups - 1);
  case Query::GlobalSize:
    return Between(Global, Global, Global);
  case Query::LocalSize:
  case Query::EnqueuedLocalSize:
    return Between(Local, Local, Local);
  case Query::NumGroups:
    return Between(Groups, Groups, Groups);
  default:
    return Whole;
  }
}

static Interval rangeOfUnary(StringRef Name, const Interval &Value,
                             const Interval &Whole) {
  auto IsOneOf = [&](std::initializer_list<StringRef> Names) {
    return llvm::is_contained(Names, Name);
  };
  Interval Rounded =
      Value.withBounds(std::floor(Value.Low), std::ceil(Value.High));
  if (Name.starts_with("convert_")) {
    Interval Converted = Name.contains("_rt") ? Rounded : Value;
    return Name.contains("_sat")
               ? Converted.maximum(Interval::exactly(Whole.Low))
                     .minimum(Interval::exactly(Whole.High))
               : Converted;
  }
  if (IsOneOf({"abs", "fabs"}))
    return Value.absolute();
  if (IsOneOf({"floor", "ceil", "round", "rint", "trunc"}))
    return Rounded;
  if (IsOneOf({"sqrt", "native_sqrt", "half_sqrt"}))
    return Value.withBounds(0, std::sqrt(std::max(Value.High, 0.0)));
  if (IsOneOf({"sin", "cos", "native_sin", "native_cos", "sign", "tanh"}))
    return Whole.withBounds(-1, 1);
  if (IsOneOf({"clz", "ctz", "popcount"}))
    return Whole.withBounds(0, std::log2(Whole.High - Whole.Low + 1));
  if (Name.starts_with("work_group_") || Name.starts_with("sub_group_"))
    return Name.ends_with("_min") || Name.ends_with("_max") ? Value : Whole;
  return Whole;
}

Interval rangeOfBuiltin(StringRef Name, ArrayRef<Interval> Arguments,
                        const Interval &Whole, const LaunchFacts &Facts) {
  if (Query Asks = queryNamed(Name); Asks != Query::None)
    return rangeOfQuery(Asks, Arguments, Whole, Facts);
  if (Name.starts_with("get_image_"))
    return rangeOfQuery(Query::None, {}, Whole, Facts);
  // How large a channel is depends on the image's format, which the kernel's
  // author knows.
  if (Name == "read_imagei" || Name == "read_imageui")
    return rangeOfQuery(Query::None, {}, Whole, Facts);
  if (Name.starts_with("is") || Name == "any" || Name == "all" ||
      Name == "signbit")
    return Whole.withBounds(-1, 1);
  if (Arguments.empty())
    return Whole;
  const Interval &First = Arguments[0];
  if (Arguments.size() == 1)
    return rangeOfUnary(Name, First, Whole);
  const Interval &Second = Arguments[1];
  if (Name == "min" || Name == "fmin")
    return First.minimum(Second);
  if (Name == "max" || Name == "fmax")
    return First.maximum(Second);
  if (llvm::is_contained({"select", "bitselect", "hadd", "rhadd"}, Name))
    return Name == "bitselect" ? First.apply(BO_Or, Second, true)
                               : First.unite(Second);
  if (Name == "abs_diff")
    return First.apply(BO_Sub, Second, true).absolute();
  if (Name == "mul24")
    return First.apply(BO_Mul, Second, true);
  if (Name == "shuffle" || Name.ends_with("_broadcast"))
    return First;
  if (Arguments.size() == 3 && Name == "clamp")
    return First.maximum(Second).minimum(Arguments[2]);
  if (Arguments.size() == 3 &&
      llvm::is_contained({"mad24", "mad", "fma"}, Name))
    return First.apply(BO_Mul, Second, true).apply(BO_Add, Arguments[2], true);
  Interval Result = Whole;
  Result.IsSize = First.IsSize || Second.IsSize;
  return Result;
}

} // namespace clcheck

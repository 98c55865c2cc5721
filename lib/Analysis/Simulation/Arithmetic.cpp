#include "Analysis/Simulation/Arithmetic.h"
#include "Frontend/IR/Builtins.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Instructions.h"
#include <cmath>

using namespace llvm;

namespace clcheck {

using Op = const LaneOperation &;

static Cell wrapped(Op On, uint64_t Bits) {
  return {Bits & maskTrailingOnes<uint64_t>(On.Width)};
}

static int64_t withSign(Op On, uint64_t Bits) {
  return SignExtend64(Bits, On.OperandWidth);
}

static Cell toInteger(Op On, uint64_t Bits, bool IsSigned, bool Saturates) {
  double Number = std::trunc(toDouble(Bits, On.OperandWidth));
  double Limit = std::ldexp(1.0, On.Width - IsSigned);
  if (Number >= (IsSigned ? -Limit : 0) && Number < Limit)
    return wrapped(On, IsSigned ? static_cast<int64_t>(Number)
                                : static_cast<uint64_t>(Number));
  if (!Saturates)
    return Cell::unknown(Bits);
  if (Number > 0)
    return {maskTrailingOnes<uint64_t>(On.Width - IsSigned)};
  return wrapped(On, IsSigned && Number < 0 ? minIntN(On.Width) : 0);
}

/// The predicate's bits stand for equal, greater, less and unordered.
static Cell compareFloats(Op On, uint64_t A, uint64_t B, uint64_t) {
  double X = toDouble(A, On.OperandWidth);
  double Y = toDouble(B, On.OperandWidth);
  unsigned Outcome =
      (X == Y) | (X > Y) << 1 | (X < Y) << 2 | std::isunordered(X, Y) << 3;
  return {(On.Predicate & Outcome) != 0};
}

static Cell divideSigned(Op On, uint64_t A, uint64_t B, bool Remainder) {
  int64_t Divisor = withSign(On, B);
  if (Divisor == 0)
    return Cell::unknown(A);
  if (Divisor == -1)
    return wrapped(On, Remainder ? 0 : -A);
  return wrapped(On, Remainder ? withSign(On, A) % Divisor
                               : withSign(On, A) / Divisor);
}

#define LANE(Result)                                                           \
  [](Op On, uint64_t A, uint64_t B, uint64_t C) -> Cell { return Result; }
#define MATH(Result)                                                           \
  [](double X, double Y, double Z) -> double { return Result; }

static LaneOperation::Function integerFunction(StringRef Name) {
  static const StringMap<LaneOperation::Function> Table = {
      {"add", LANE(wrapped(On, A + B))},
      {"sub", LANE(wrapped(On, A - B))},
      {"mul", LANE(wrapped(On, A * B))},
      {"and", LANE(Cell{A & B})},
      {"or", LANE(Cell{A | B})},
      {"xor", LANE(Cell{A ^ B})},
      {"xchg", LANE(Cell{B})},
      {"udiv", LANE(B ? Cell{A / B} : Cell::unknown(A))},
      {"urem", LANE(B ? Cell{A % B} : Cell::unknown(A))},
      {"sdiv", LANE(divideSigned(On, A, B, false))},
      {"srem", LANE(divideSigned(On, A, B, true))},
      {"shl", LANE(wrapped(On, A << (B % 64)))},
      {"lshr", LANE(Cell{A >> (B % 64)})},
      {"ashr", LANE(wrapped(On, withSign(On, A) >> (B % 64)))},
      {"umin", LANE(Cell{std::min(A, B)})},
      {"umax", LANE(Cell{std::max(A, B)})},
      {"smin", LANE(Cell{withSign(On, A) < withSign(On, B) ? A : B})},
      {"smax", LANE(Cell{withSign(On, A) > withSign(On, B) ? A : B})},
      {"abs", LANE(wrapped(On, withSign(On, A) < 0 ? -A : A))},
      {"ctpop", LANE(wrapped(On, popcount(A)))},
      {"ctlz", LANE(wrapped(On, On.Width - bit_width(A)))},
      {"cttz", LANE(wrapped(On, A ? countr_zero(A) : On.Width))},
      {"fshl",
       LANE(wrapped(On, C % On.Width
                            ? A << C % On.Width | B >> (On.Width - C % On.Width)
                            : A))},
      {"uadd.sat",
       LANE(Cell{
           APInt(On.Width, A).uadd_sat(APInt(On.Width, B)).getZExtValue()})},
      {"sadd.sat",
       LANE(Cell{
           APInt(On.Width, A).sadd_sat(APInt(On.Width, B)).getZExtValue()})},
      {"usub.sat", LANE(Cell{A > B ? A - B : 0})},
      {"ssub.sat",
       LANE(Cell{
           APInt(On.Width, A).ssub_sat(APInt(On.Width, B)).getZExtValue()})},
      {"expect", LANE(Cell{A})},
      {"icmp", LANE(Cell{compareIntegers(On, A, B)})},
      {"fcmp", compareFloats},
      {"trunc", LANE(wrapped(On, A))},
      {"zext", LANE(Cell{A})},
      {"sext", LANE(wrapped(On, withSign(On, A)))},
      {"bitcast", LANE(Cell{A})},
      {"addrspacecast", LANE(Cell{A})},
      {"ptrtoint", LANE(wrapped(On, A))},
      {"inttoptr", LANE(Cell{A})},
      {"fptosi", LANE(toInteger(On, A, true, false))},
      {"fptoui", LANE(toInteger(On, A, false, false))},
      {"fptosi.sat", LANE(toInteger(On, A, true, true))},
      {"fptoui.sat", LANE(toInteger(On, A, false, true))},
      {"sitofp", LANE(Cell{fromDouble(double(withSign(On, A)), On.Width)})},
      {"uitofp", LANE(Cell{fromDouble(double(A), On.Width)})},
  };
  return Table.lookup(Name);
}

static decltype(LaneOperation::Math) floatFunction(StringRef Name) {
  static const StringMap<decltype(LaneOperation::Math)> Table = {
      {"fadd", MATH(X + Y)},
      {"fsub", MATH(X - Y)},
      {"fmul", MATH(X * Y)},
      {"fdiv", MATH(X / Y)},
      {"divide", MATH(X / Y)},
      {"recip", MATH(1 / X)},
      {"fneg", MATH(-X)},
      {"fpext", MATH(X)},
      {"fptrunc", MATH(X)},
      {"fmuladd", MATH(X * Y + Z)},
      {"fma", MATH(std::fma(X, Y, Z))},
      {"mad", MATH(X * Y + Z)},
      {"fabs", MATH(std::fabs(X))},
      {"fmin", MATH(std::fmin(X, Y))},
      {"fmax", MATH(std::fmax(X, Y))},
      {"min", MATH(std::fmin(X, Y))},
      {"max", MATH(std::fmax(X, Y))},
      {"clamp", MATH(std::fmin(std::fmax(X, Y), Z))},
      {"mix", MATH(X + (Y - X) * Z)},
      {"floor", MATH(std::floor(X))},
      {"ceil", MATH(std::ceil(X))},
      {"round", MATH(std::round(X))},
      {"rint", MATH(std::nearbyint(X))},
      {"trunc", MATH(std::trunc(X))},
      {"fmod", MATH(std::fmod(X, Y))},
      {"sqrt", MATH(std::sqrt(X))},
      {"rsqrt", MATH(1 / std::sqrt(X))},
      {"hypot", MATH(std::hypot(X, Y))},
      {"exp", MATH(std::exp(X))},
      {"exp2", MATH(std::exp2(X))},
      {"log", MATH(std::log(X))},
      {"log2", MATH(std::log2(X))},
      {"pow", MATH(std::pow(X, Y))},
      {"sin", MATH(std::sin(X))},
      {"cos", MATH(std::cos(X))},
      {"tan", MATH(std::tan(X))},
      {"tanh", MATH(std::tanh(X))},
      {"asin", MATH(std::asin(X))},
      {"acos", MATH(std::acos(X))},
      {"atan", MATH(std::atan(X))},
      {"atan2", MATH(std::atan2(X, Y))},
      {"sinpi", MATH(std::sin(X * numbers::pi))},
      {"cospi", MATH(std::cos(X * numbers::pi))},
      {"asinpi", MATH(std::asin(X) / numbers::pi)},
      {"acospi", MATH(std::acos(X) / numbers::pi)},
      {"atanpi", MATH(std::atan(X) / numbers::pi)},
      {"atan2pi", MATH(std::atan2(X, Y) / numbers::pi)},
      {"degrees", MATH(X * 180 / numbers::pi)},
      {"radians", MATH(X * numbers::pi / 180)},
      {"exp10", MATH(std::pow(10, X))},
      {"expm1", MATH(std::expm1(X))},
      {"log1p", MATH(std::log1p(X))},
      {"sinh", MATH(std::sinh(X))},
      {"cosh", MATH(std::cosh(X))},
      {"fdim", MATH(std::fdim(X, Y))},
      {"powr", MATH(std::pow(X, Y))},
      {"log10", MATH(std::log10(X))},
      {"cbrt", MATH(std::cbrt(X))},
      {"copysign", MATH(std::copysign(X, Y))},
      {"sign", MATH((X > 0) - (X < 0))},
      {"step", MATH(Y >= X)},
  };
  if (!Name.consume_front("native_"))
    Name.consume_front("half_");
  return Table.lookup(Name);
}

static LaneOperation operationNamed(StringRef Name, bool OnFloats,
                                    unsigned Width, unsigned OperandWidth) {
  LaneOperation Result{nullptr, static_cast<uint8_t>(Width),
                       static_cast<uint8_t>(OperandWidth)};
  if (!OnFloats) {
    Result.Compute = integerFunction(Name);
    return Result;
  }
  Result.Math = floatFunction(Name);
  if (Result.Math)
    Result.Compute = LANE(Cell{fromDouble(On.Math(toDouble(A, On.OperandWidth),
                                                  toDouble(B, On.OperandWidth),
                                                  toDouble(C, On.OperandWidth)),
                                          On.Width)});
  return Result;
}

LaneOperation combiningOperation(StringRef Name, unsigned Width) {
  return operationNamed(Name, Name.starts_with("f"), Width, Width);
}

static unsigned widthOf(const Type &Held) {
  return Held.isPtrOrPtrVectorTy() ? 64 : Held.getScalarSizeInBits();
}

LaneOperation laneOperationOf(const Instruction &Step) {
  if (Step.getNumOperands() == 0)
    return {};
  const Type &From = *Step.getOperand(0)->getType();
  const Type &To = *Step.getType();
  bool OnFloats = From.isFPOrFPVectorTy() && To.isFPOrFPVectorTy();
  StringRef Name = Step.getOpcodeName();
  if (const auto *Call = dyn_cast<CallBase>(&Step)) {
    Builtin Called = builtinOf(*Call);
    Name = Call->getIntrinsicID()
               ? Intrinsic::getBaseName(Call->getIntrinsicID()).drop_front(5)
               : Called.Name;
    // Integer built-ins that are modelled have been expanded.
    if (Called.Kind != CallKind::Pure || (!OnFloats && !Call->getIntrinsicID()))
      return {};
  }
  if (widthOf(From) > 64 || widthOf(To) > 64 || !widthOf(From) ||
      !widthOf(To) || (isa<BitCastInst>(Step) && widthOf(From) != widthOf(To)))
    return {};
  LaneOperation Result =
      operationNamed(Name, OnFloats, widthOf(To), widthOf(From));
  if (const auto *Compare = dyn_cast<CmpInst>(&Step))
    Result.Predicate = Compare->getPredicate();
  return Result;
}

} // namespace clcheck

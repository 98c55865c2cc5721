#include "Solver/Solver.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"
#include <z3.h>

using namespace llvm;

namespace clcheck {

/// The first is in Z3's resource units; the others are for one kernel.
static constexpr unsigned WorkPerQuestion = 3'000'000;
static constexpr unsigned MostGivingUp = 4;
static constexpr unsigned MostQuestions = 4000;

// clang-format off
#define CLCHECK_Z3_FUNCTIONS(X)                                                \
  X(mk_config) X(del_config) X(mk_context) X(del_context) X(mk_string_symbol)  \
  X(mk_bv_sort) X(mk_numeral) X(mk_func_decl) X(mk_app) X(mk_ite) X(mk_eq)     \
  X(mk_bvadd) X(mk_bvsub) X(mk_bvmul) X(mk_bvudiv) X(mk_bvsdiv) X(mk_bvurem)   \
  X(mk_bvsrem) X(mk_bvshl) X(mk_bvlshr) X(mk_bvashr) X(mk_bvand) X(mk_bvor)    \
  X(mk_bvxor) X(mk_bvult) X(mk_bvule) X(mk_bvslt) X(mk_bvsle) X(mk_zero_ext)   \
  X(mk_sign_ext) X(mk_extract) X(mk_concat) X(mk_and) X(mk_or)                 \
  X(mk_xor) X(mk_true) X(mk_false) X(substitute) X(mk_tactic)                  \
  X(tactic_inc_ref) X(tactic_dec_ref) X(mk_solver_from_tactic)                 \
  X(solver_inc_ref) X(solver_dec_ref) X(solver_assert) X(solver_check)         \
  X(mk_params) X(params_inc_ref) X(params_dec_ref) X(params_set_uint)          \
  X(solver_set_params) X(set_error_handler) X(get_error_code)
// clang-format on

/// Conditions are kept as Z3's Booleans, which it simplifies far better than
/// vectors of one bit.
struct Solver::Engine {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLCHECK_DECLARE(Name) decltype(&Z3_##Name) Name = nullptr;
  CLCHECK_Z3_FUNCTIONS(CLCHECK_DECLARE)
#undef CLCHECK_DECLARE

  Z3_context Context = nullptr;
  Z3_tactic Strategy = nullptr;
  unsigned Asked = 0;
  unsigned GivenUp = 0;

  static Z3_ast raw(Term Held) { return static_cast<Z3_ast>(Held.Node); }
  Z3_ast numeral(const APInt &Value) const {
    return mk_numeral(Context, toString(Value, 10, /*Signed=*/false).c_str(),
                      mk_bv_sort(Context, Value.getBitWidth()));
  }
  Z3_ast bits(Term Held) const {
    return Held.Width > 1 ? raw(Held)
                          : mk_ite(Context, raw(Held), numeral(APInt(1, 1)),
                                   numeral(APInt(1, 0)));
  }
  Term fromBits(Z3_ast Node, unsigned Width) const {
    return {Width > 1 ? Node : mk_eq(Context, Node, numeral(APInt(1, 1))),
            Width};
  }
};

Solver::Solver(std::unique_ptr<Engine> Z3) : Z3(std::move(Z3)) {}

Solver::~Solver() {
  Z3->tactic_dec_ref(Z3->Context, Z3->Strategy);
  Z3->del_context(Z3->Context);
}

const char *Solver::libraryPath() {
  return
#include "Z3Path.inc"
      ;
}

Expected<std::unique_ptr<Solver>> Solver::start() {
  const char *Path = libraryPath();
  std::string Problem;
  auto Library = sys::DynamicLibrary::getLibrary(Path, &Problem);
  if (!Library.isValid())
    Library = sys::DynamicLibrary::getLibrary(
        sys::path::filename(Path).str().c_str(), &Problem);
  if (!Library.isValid())
    return failure("Z3 cannot be loaded: {0}", Problem);
  auto Z3 = std::make_unique<Engine>();
#define CLCHECK_RESOLVE(Name)                                                  \
  Z3->Name = reinterpret_cast<decltype(Z3->Name)>(                             \
      Library.getAddressOfSymbol("Z3_" #Name));                                \
  if (!Z3->Name)                                                               \
    return failure("{0} lacks Z3_" #Name, Path);
  CLCHECK_Z3_FUNCTIONS(CLCHECK_RESOLVE)
#undef CLCHECK_RESOLVE

  Z3_config Settings = Z3->mk_config();
  Z3->Context = Z3->mk_context(Settings);
  Z3->del_config(Settings);
  // An ill-formed term is a bug here, and must not pass for an answer.
  Z3->set_error_handler(Z3->Context, [](Z3_context, Z3_error_code Code) {
    if (Code != Z3_EXCEPTION && Code != Z3_MEMOUT_FAIL)
      report_fatal_error("Z3 was given an ill-formed term");
  });
  Z3->Strategy = Z3->mk_tactic(Z3->Context, "qfufbv");
  Z3->tactic_inc_ref(Z3->Context, Z3->Strategy);
  return std::unique_ptr<Solver>(new Solver(std::move(Z3)));
}

Term Solver::number(const APInt &Value) {
  if (Value.getBitWidth() == 1)
    return {(Value.isZero() ? Z3->mk_false : Z3->mk_true)(Z3->Context), 1};
  return {Z3->numeral(Value), Value.getBitWidth()};
}

Term Solver::unknown(const Twine &Name, unsigned Width,
                     ArrayRef<Term> Arguments) {
  SmallVector<Z3_sort> Sorts;
  SmallVector<Z3_ast> Nodes;
  for (Term Argument : Arguments) {
    Sorts.push_back(Z3->mk_bv_sort(Z3->Context, Argument.Width));
    Nodes.push_back(Z3->bits(Argument));
  }
  Z3_func_decl Function = Z3->mk_func_decl(
      Z3->Context, Z3->mk_string_symbol(Z3->Context, Name.str().c_str()),
      Sorts.size(), Sorts.data(), Z3->mk_bv_sort(Z3->Context, Width));
  return Z3->fromBits(
      Z3->mk_app(Z3->Context, Function, Nodes.size(), Nodes.data()), Width);
}

Term Solver::apply(Op Operation, Term Left, Term Right) {
  if (Left.Width == 1 && Operation == Op::And)
    return all({Left, Right});
  if (Left.Width == 1 && Operation == Op::Or)
    return any({Left, Right});
  if (Left.Width == 1 && Operation == Op::Xor)
    return {Z3->mk_xor(Z3->Context, Engine::raw(Left), Engine::raw(Right)), 1};
  const std::array Makers = {
      Z3->mk_bvadd,  Z3->mk_bvsub,  Z3->mk_bvmul, Z3->mk_bvudiv, Z3->mk_bvsdiv,
      Z3->mk_bvurem, Z3->mk_bvsrem, Z3->mk_bvshl, Z3->mk_bvlshr, Z3->mk_bvashr,
      Z3->mk_bvand,  Z3->mk_bvor,   Z3->mk_bvxor, Z3->mk_eq,     Z3->mk_bvult,
      Z3->mk_bvule,  Z3->mk_bvslt,  Z3->mk_bvsle};
  Z3_ast Node = Makers[static_cast<size_t>(Operation)](
      Z3->Context, Z3->bits(Left), Z3->bits(Right));
  return Operation >= Op::Equal ? Term{Node, 1}
                                : Z3->fromBits(Node, Left.Width);
}

Term Solver::choose(Term Condition, Term IfTrue, Term IfFalse) {
  if (IfTrue == IfFalse)
    return IfTrue;
  return {Z3->mk_ite(Z3->Context, Engine::raw(Condition), Engine::raw(IfTrue),
                     Engine::raw(IfFalse)),
          IfTrue.Width};
}

Term Solver::all(ArrayRef<Term> Conditions) {
  auto Nodes = to_vector(map_range(Conditions, Engine::raw));
  return Nodes.empty()
             ? number(1, 1)
             : Term{Z3->mk_and(Z3->Context, Nodes.size(), Nodes.data()), 1};
}

Term Solver::any(ArrayRef<Term> Conditions) {
  auto Nodes = to_vector(map_range(Conditions, Engine::raw));
  return Nodes.empty()
             ? number(0, 1)
             : Term{Z3->mk_or(Z3->Context, Nodes.size(), Nodes.data()), 1};
}

Term Solver::resize(Term Value, unsigned Width, bool IsSigned) {
  if (Width <= Value.Width)
    return slice(Value, 0, Width);
  return {(IsSigned ? Z3->mk_sign_ext : Z3->mk_zero_ext)(
              Z3->Context, Width - Value.Width, Z3->bits(Value)),
          Width};
}

Term Solver::slice(Term Value, unsigned LowBit, unsigned Width) {
  if (Width == Value.Width)
    return Value;
  return Z3->fromBits(Z3->mk_extract(Z3->Context, LowBit + Width - 1, LowBit,
                                     Engine::raw(Value)),
                      Width);
}

Term Solver::join(Term High, Term Low) {
  return {Z3->mk_concat(Z3->Context, Z3->bits(High), Z3->bits(Low)),
          High.Width + Low.Width};
}

Term Solver::substitute(Term In, Term From, Term To) {
  Z3_ast Old = Engine::raw(From);
  Z3_ast New = Engine::raw(To);
  return {Z3->substitute(Z3->Context, Engine::raw(In), 1, &Old, &New),
          In.Width};
}

Solver::Answer Solver::canHold(Term Condition) {
  if (Z3->GivenUp >= MostGivingUp || ++Z3->Asked > MostQuestions)
    return Answer::GaveUp;
  Z3_context Context = Z3->Context;
  Z3_solver Question = Z3->mk_solver_from_tactic(Context, Z3->Strategy);
  Z3->solver_inc_ref(Context, Question);
  Z3_params Limits = Z3->mk_params(Context);
  Z3->params_inc_ref(Context, Limits);
  Z3->params_set_uint(Context, Limits, Z3->mk_string_symbol(Context, "rlimit"),
                      WorkPerQuestion);
  Z3->solver_set_params(Context, Question, Limits);
  Z3->solver_assert(Context, Question, Engine::raw(Condition));
  Z3_lbool Result = Z3->solver_check(Context, Question);
  bool Failed = Z3->get_error_code(Context) != Z3_OK;
  Z3->params_dec_ref(Context, Limits);
  Z3->solver_dec_ref(Context, Question);
  if (Failed || Result == Z3_L_UNDEF) {
    ++Z3->GivenUp;
    return Answer::GaveUp;
  }
  return Result == Z3_L_FALSE ? Answer::Never : Answer::Possibly;
}

} // namespace clcheck

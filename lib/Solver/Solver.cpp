#include "Solver/Solver.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"
#include <z3.h>

using namespace llvm;

namespace clcheck {

// clang-format off
#define CLCHECK_Z3_FUNCTIONS(X)                                                \
  X(mk_config) X(del_config) X(mk_context) X(set_error_handler)                \
  X(get_error_code) X(mk_string_symbol) X(mk_tactic) X(tactic_inc_ref)         \
  X(mk_simple_solver) X(mk_solver_from_tactic) X(solver_inc_ref)               \
  X(solver_dec_ref) X(solver_from_string) X(solver_check) X(mk_params)         \
  X(params_inc_ref) X(params_dec_ref) X(params_set_uint) X(solver_set_params)  \
  X(solver_get_statistics) X(stats_inc_ref) X(stats_dec_ref) X(stats_size)     \
  X(stats_get_key) X(stats_is_uint) X(stats_get_uint_value)
// clang-format on

namespace {

struct Engine {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CLCHECK_DECLARE(Name) decltype(&Z3_##Name) Name = nullptr;
  CLCHECK_Z3_FUNCTIONS(CLCHECK_DECLARE)
#undef CLCHECK_DECLARE

  Z3_context Context = nullptr;
  Z3_tactic ForBits = nullptr;
  /// Z3 counts its resource units from the start of the context.
  unsigned UnitsUsed = 0;

  /// Since the last call.
  unsigned unitsTakenBy(Z3_solver Question);
};

} // namespace

const char *Solver::libraryPath() {
  return
#include "Z3Path.inc"
      ;
}

static std::optional<Engine> load() {
  const char *Path = Solver::libraryPath();
  auto Library = sys::DynamicLibrary::getLibrary(Path);
  if (!Library.isValid())
    Library = sys::DynamicLibrary::getLibrary(
        sys::path::filename(Path).str().c_str());
  if (!Library.isValid())
    return std::nullopt;
  Engine Z3;
#define CLCHECK_RESOLVE(Name)                                                  \
  Z3.Name = reinterpret_cast<decltype(Z3.Name)>(                               \
      Library.getAddressOfSymbol("Z3_" #Name));                                \
  if (!Z3.Name)                                                                \
    return std::nullopt;
  CLCHECK_Z3_FUNCTIONS(CLCHECK_RESOLVE)
#undef CLCHECK_RESOLVE

  Z3_config Settings = Z3.mk_config();
  Z3.Context = Z3.mk_context(Settings);
  Z3.del_config(Settings);
  // An ill-formed script is a bug here, and must not pass for an answer.
  Z3.set_error_handler(Z3.Context, [](Z3_context, Z3_error_code Code) {
    if (Code != Z3_EXCEPTION && Code != Z3_MEMOUT_FAIL)
      report_fatal_error("Z3 was given an ill-formed script");
  });
  Z3.ForBits = Z3.mk_tactic(Z3.Context, "qfbv");
  Z3.tactic_inc_ref(Z3.Context, Z3.ForBits);
  return Z3;
}

unsigned Engine::unitsTakenBy(Z3_solver Question) {
  unsigned Before = UnitsUsed;
  Z3_stats Figures = solver_get_statistics(Context, Question);
  stats_inc_ref(Context, Figures);
  for (unsigned Index = 0; Index < stats_size(Context, Figures); ++Index)
    if (StringRef(stats_get_key(Context, Figures, Index)) == "rlimit count" &&
        stats_is_uint(Context, Figures, Index))
      UnitsUsed = stats_get_uint_value(Context, Figures, Index);
  stats_dec_ref(Context, Figures);
  return UnitsUsed - Before;
}

Solver::Answer Solver::canHold(const SmtScript &Asked, Theory In,
                               Budget &Work) {
  // In steps. Z3's units are far shorter for bits than for integers.
  constexpr int64_t SetUp = 700;
  const int64_t MostSteps = In == Theory::Bits ? 400'000 : 60'000;
  const int64_t UnitsPerStep = In == Theory::Bits ? 4 : 1;
  if (!Work.spend(SetUp + static_cast<int64_t>(Asked.Text.size()) / 8))
    return Answer::GaveUp;
  static std::optional<Engine> Z3 = load();
  if (!Z3)
    return Answer::Unavailable;
  Z3_context Context = Z3->Context;
  Z3_solver Question = In == Theory::Bits
                           ? Z3->mk_solver_from_tactic(Context, Z3->ForBits)
                           : Z3->mk_simple_solver(Context);
  Z3->solver_inc_ref(Context, Question);
  Z3_params Limits = Z3->mk_params(Context);
  Z3->params_inc_ref(Context, Limits);
  Z3->params_set_uint(Context, Limits, Z3->mk_string_symbol(Context, "rlimit"),
                      std::min(MostSteps, Work.Left) * UnitsPerStep);
  Z3->solver_set_params(Context, Question, Limits);
  Z3->params_dec_ref(Context, Limits);
  Z3->solver_from_string(Context, Question, Asked.Text.c_str());
  Z3_lbool Result = Z3->solver_check(Context, Question);
  bool Failed = Z3->get_error_code(Context) != Z3_OK;
  Work.spend(Z3->unitsTakenBy(Question) / UnitsPerStep);
  Z3->solver_dec_ref(Context, Question);
  if (Failed || Result == Z3_L_UNDEF)
    return Answer::GaveUp;
  return Result == Z3_L_FALSE ? Answer::Never : Answer::Possibly;
}

} // namespace clcheck

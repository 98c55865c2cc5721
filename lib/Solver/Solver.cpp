#include "Solver/Solver.h"
#include "Support/Paths.h"
#include "llvm/Support/DynamicLibrary.h"
#include "llvm/Support/Path.h"
#include <z3.h>

using namespace llvm;

namespace clcheck {

// clang-format off
#define CLCHECK_Z3_FUNCTIONS(X)                                                \
  X(mk_config) X(del_config) X(mk_context) X(del_context) X(set_error_handler) \
  X(get_error_code) X(mk_string_symbol) X(mk_tactic) X(tactic_inc_ref)         \
  X(tactic_dec_ref)                                                            \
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
};

/// What Z3 tries first depends on all that a context has seen.
class Context {
public:
  explicit Context(const Engine &Z3);
  Context(const Context &) = delete;
  Context &operator=(const Context &) = delete;
  ~Context() { Z3.del_context(Handle); }

  Solver::Answer ask(const SmtScript &Asked, Theory In, int64_t MostSteps,
                     Budget &Work);

private:
  /// Since the last call.
  unsigned unitsTakenBy(Z3_solver Question);

  const Engine &Z3;
  Z3_context Handle = nullptr;
  /// Z3 counts its resource units from the start of the context.
  unsigned UnitsUsed = 0;
};

} // namespace

std::string Solver::libraryPath() {
  // The portable packages bring their own.
  return expectedToOptional(helperPath("../lib/clcheck/libz3.so"))
      .value_or(
#include "Z3Path.inc"
      );
}

static std::optional<Engine> load() {
  std::string Path = Solver::libraryPath();
  auto Library = sys::DynamicLibrary::getLibrary(Path.c_str());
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
  return Z3;
}

Context::Context(const Engine &Z3) : Z3(Z3) {
  Z3_config Settings = Z3.mk_config();
  Handle = Z3.mk_context(Settings);
  Z3.del_config(Settings);
  // An ill-formed script is a bug here, and must not pass for an answer.
  Z3.set_error_handler(Handle, [](Z3_context, Z3_error_code Code) {
    if (Code != Z3_EXCEPTION && Code != Z3_MEMOUT_FAIL)
      report_fatal_error("Z3 was given an ill-formed script");
  });
}

unsigned Context::unitsTakenBy(Z3_solver Question) {
  unsigned Before = UnitsUsed;
  Z3_stats Figures = Z3.solver_get_statistics(Handle, Question);
  Z3.stats_inc_ref(Handle, Figures);
  for (unsigned Index = 0; Index < Z3.stats_size(Handle, Figures); ++Index)
    if (StringRef(Z3.stats_get_key(Handle, Figures, Index)) == "rlimit count" &&
        Z3.stats_is_uint(Handle, Figures, Index))
      UnitsUsed = Z3.stats_get_uint_value(Handle, Figures, Index);
  Z3.stats_dec_ref(Handle, Figures);
  return UnitsUsed - Before;
}

Solver::Answer Context::ask(const SmtScript &Asked, Theory In,
                            int64_t MostSteps, Budget &Work) {
  // Z3's units are far shorter for bits than for integers.
  const int64_t UnitsPerStep = In == Theory::Bits ? 4 : 1;
  Z3_solver Question = nullptr;
  if (In == Theory::Bits) {
    Z3_tactic ForBits = Z3.mk_tactic(Handle, "qfbv");
    Z3.tactic_inc_ref(Handle, ForBits);
    Question = Z3.mk_solver_from_tactic(Handle, ForBits);
    Z3.solver_inc_ref(Handle, Question);
    Z3.tactic_dec_ref(Handle, ForBits);
  } else {
    Question = Z3.mk_simple_solver(Handle);
    Z3.solver_inc_ref(Handle, Question);
  }
  Z3_params Limits = Z3.mk_params(Handle);
  Z3.params_inc_ref(Handle, Limits);
  Z3.params_set_uint(Handle, Limits, Z3.mk_string_symbol(Handle, "rlimit"),
                     std::min(MostSteps, Work.Left) * UnitsPerStep);
  Z3.solver_set_params(Handle, Question, Limits);
  Z3.params_dec_ref(Handle, Limits);
  Z3.solver_from_string(Handle, Question, Asked.Text.c_str());
  Z3_lbool Result = Z3.solver_check(Handle, Question);
  bool Failed = Z3.get_error_code(Handle) != Z3_OK;
  Work.spend(unitsTakenBy(Question) / UnitsPerStep);
  Z3.solver_dec_ref(Handle, Question);
  if (Failed || Result == Z3_L_UNDEF)
    return Solver::Answer::GaveUp;
  return Result == Z3_L_FALSE ? Solver::Answer::Never
                              : Solver::Answer::Possibly;
}

/// A context takes longer to make than most questions do, so those share one.
/// A hard one gets its own, or its answer would depend on what came before.
Solver::Answer Solver::canHold(const SmtScript &Asked, Theory In,
                               Budget &Work) {
  constexpr int64_t SetUp = 700;
  constexpr int64_t NewContext = 8000;
  constexpr int64_t MostIfEasy = 12'000;
  const int64_t MostSteps = In == Theory::Bits ? 250'000 : 60'000;
  if (!Work.spend(SetUp + static_cast<int64_t>(Asked.Text.size()) / 8))
    return Answer::GaveUp;
  static const std::optional<Engine> Z3 = load();
  if (!Z3)
    return Answer::Unavailable;
  // It is never destroyed, since Z3 may be by then.
  static auto *Shared = new Context(*Z3);
  Answer Found = Shared->ask(Asked, In, MostIfEasy, Work);
  if (Found == Answer::GaveUp && Work.spend(NewContext))
    Found = Context(*Z3).ask(Asked, In, MostSteps, Work);
  return Found;
}

} // namespace clcheck

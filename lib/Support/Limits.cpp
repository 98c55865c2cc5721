#include "Support/Limits.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace clcheck {

static constexpr rlim_t MostMemory = rlim_t(4) << 30;
/// Linux leaves at least 128 MiB free below the stack.
static constexpr rlim_t MostStack = 64 << 20;

static uintptr_t StackTop = 0;

/// Any other fault returns, and so strikes again with no handler.
static void nameStackOverflow(int, siginfo_t *Fault, void *) {
  if (StackTop - reinterpret_cast<uintptr_t>(Fault->si_addr) < 2 * MostStack)
    exceed(Limit::Nesting);
}

static void limitStack() {
  if (rlimit Stack = {}; getrlimit(RLIMIT_STACK, &Stack) == 0) {
    Stack.rlim_cur = std::min(MostStack, Stack.rlim_max);
    setrlimit(RLIMIT_STACK, &Stack);
  }
  StackTop = reinterpret_cast<uintptr_t>(__builtin_frame_address(0));
  static char Spare[64 << 10];
  const stack_t ForHandler = {.ss_sp = Spare, .ss_size = sizeof Spare};
  sigaltstack(&ForHandler, nullptr);
  struct sigaction OnFault = {};
  OnFault.sa_sigaction = nameStackOverflow;
  OnFault.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  sigaction(SIGSEGV, &OnFault, nullptr);
}

void limitResources() {
  const rlimit NoCoreFile = {0, 0};
  setrlimit(RLIMIT_CORE, &NoCoreFile);
  // AddressSanitizer reserves terabytes.
  if (rlimit Memory = {}; !LLVM_ADDRESS_SANITIZER_BUILD &&
                          getrlimit(RLIMIT_DATA, &Memory) == 0 &&
                          Memory.rlim_cur > MostMemory) {
    Memory.rlim_cur = MostMemory;
    setrlimit(RLIMIT_DATA, &Memory);
  }
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { exceed(Limit::Memory); });
  install_out_of_memory_new_handler();
  limitStack();
}

void exceed(Limit Passed) { _exit(static_cast<int>(Passed)); }

std::string describeExit(int Status) {
  switch (static_cast<Limit>(Status)) {
  case Limit::Memory:
    return formatv("ran out of memory; the limit is {0} GiB", MostMemory >> 30);
  case Limit::Nesting:
    return "gave up: an expression, a statement or a macro is nested too "
           "deeply";
  case Limit::Expansion:
    return formatv(
        "gave up: macros and headers expand to more than {0} million tokens",
        MostTokens / 1'000'000);
  case Limit::HeaderSize:
    return formatv("gave up: a header is larger than {0} MiB",
                   MostFileBytes >> 20);
  }
  return formatv("exited with status {0}", Status);
}

} // namespace clcheck

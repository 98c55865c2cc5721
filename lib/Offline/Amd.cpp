#include "Offline/Bitcode.h"
#include "Offline/Machine.h"
#include "Support/Text.h"
#include "lld/Common/Driver.h"
#include "llvm/Support/MemoryBuffer.h"
#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace clcheck {

namespace {

class Amd final : public Machine {
public:
  std::vector<StringRef> libraries() const override {
    return {amdBuiltins(), amdLibclc(), amdBuiltins()};
  }

  /// A code object is a shared library. No file is made on the way.
  Expected<std::string> finish(std::string Object) const override {
    int Input = memfd_create("object", 0);
    int Output = memfd_create("library", 0);
    if (Input < 0 || Output < 0 || dup2(Output, STDOUT_FILENO) < 0)
      return errorCodeToError(errnoAsErrorCode());
    raw_fd_ostream(Input, /*shouldClose=*/false) << Object;
    std::string InputPath = formatv("/proc/self/fd/{0}", Input);
    std::string Said;
    raw_string_ostream Log(Said);
    if (lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                      InputPath.c_str(), "-o", "-"},
                     Log, Log, {{lld::Gnu, &lld::elf::link}})
            .retCode)
      return failure("could not link: {0}", StringRef(Said).split('\n').first);
    auto Linked = MemoryBuffer::getFile(formatv("/proc/self/fd/{0}", Output));
    if (!Linked)
      return errorCodeToError(Linked.getError());
    return (*Linked)->getBuffer().str();
  }
};

} // namespace

std::unique_ptr<Machine> createAmd() { return std::make_unique<Amd>(); }

} // namespace clcheck

#include "Offline/Bitcode.h"
#include "Offline/Machine.h"
#include "Support/Process.h"
#include "Support/Text.h"
#include "lld/Common/Driver.h"
#include "llvm/Support/MemoryBuffer.h"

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
    Expected<std::string> Input = memoryFile(Object);
    if (!Input)
      return Input;
    Expected<std::string> Output = memoryFile("");
    if (!Output)
      return Output;
    if (Error Failed = redirectOutput(*Output))
      return Failed;
    std::string Said;
    raw_string_ostream Log(Said);
    if (lld::lldMain({"ld.lld", "-shared", "--no-undefined", "--threads=1",
                      Input->c_str(), "-o", "-"},
                     Log, Log, {{lld::Gnu, &lld::elf::link}})
            .retCode)
      return failure("could not link: {0}", StringRef(Said).split('\n').first);
    auto Linked = MemoryBuffer::getFile(*Output);
    if (!Linked)
      return errorCodeToError(Linked.getError());
    return (*Linked)->getBuffer().str();
  }
};

} // namespace

std::unique_ptr<Machine> createAmd() { return std::make_unique<Amd>(); }

} // namespace clcheck

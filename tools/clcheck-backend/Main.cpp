// The only program that holds LLVM's back ends, so that lint does not pay for
// them. clcheck starts it; see Offline/Protocol.h.

#include "Offline/Backend.h"
#include "llvm/Support/MemoryBuffer.h"
#include <fcntl.h>

using namespace clcheck;

/// Stands in for the parts of LLVM that lld names and never needs here.
extern "C" void clcheckLeftOut() {}

int main() {
  std::optional<CompileRequest> Request;
  if (fcntl(BackendSocket, F_SETFD, FD_CLOEXEC) == 0)
    if (auto Input = llvm::MemoryBuffer::getSTDIN())
      Request = wire::decode<CompileRequest>((*Input)->getBuffer());
  if (!Request) {
    llvm::errs() << "clcheck-backend is started by clcheck; run that instead\n";
    return 2;
  }
  wire::send(BackendSocket, wire::encode(runBackend(*Request)));
  return 0;
}

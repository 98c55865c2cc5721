#ifndef CLCHECK_RECORD_APPLICATION_H
#define CLCHECK_RECORD_APPLICATION_H

#include "Record/Journal.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace clcheck {

struct Observation {
  bool Timing = false;
  bool Calls = false;
};

/// Runs a command under the layer, with this process's standard streams, until
/// it ends. Ctrl-C ends only the command.
llvm::Expected<Journal> observe(llvm::ArrayRef<std::string> Command,
                                Observation Also);

} // namespace clcheck

#endif

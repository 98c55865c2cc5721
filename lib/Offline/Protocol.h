#ifndef CLCHECK_OFFLINE_PROTOCOL_H
#define CLCHECK_OFFLINE_PROTOCOL_H

// clcheck-backend reads a CompileRequest from standard input, and sends one
// BuildResult on BackendSocket.

#include "Core/BuildResult.h"
#include "Support/Wire.h"
#include "llvm/Support/Error.h"

namespace clcheck {

inline constexpr int BackendSocket = 3;

struct CompileRequest {
  std::string Target, Processor;
  /// Where a finding with no place goes.
  std::string File;
  /// Unoptimised, with line tables. It names its triple.
  std::string Bitcode;
  bool Optimizes = true;
  /// With none, kernels that need a built-in that the library lacks are left
  /// out: the program is not at fault.
  Product Wanted = Product::Nothing;

  auto fields() {
    return std::tie(Target, Processor, File, Bitcode, Optimizes, Wanted);
  }
};

/// Reason completes "the compiler for X ...".
inline BuildResult troubledBuild(const llvm::Twine &Reason) {
  return {.Status = BuildStatus::Crashed, .Trouble = Reason.str()};
}

inline BuildResult resultOrTrouble(llvm::Expected<BuildResult> Result) {
  return Result ? std::move(*Result)
                : troubledBuild(toString(Result.takeError()));
}

/// Takes what a ChildJob ends with.
inline BuildResult decodeBuild(llvm::Expected<std::string> Message) {
  if (!Message)
    return resultOrTrouble(Message.takeError());
  return wire::decode<BuildResult>(*Message).value_or(
      troubledBuild("sent a damaged result"));
}

} // namespace clcheck

#endif

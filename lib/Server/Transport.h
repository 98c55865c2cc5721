#ifndef CLCHECK_SERVER_TRANSPORT_H
#define CLCHECK_SERVER_TRANSPORT_H

#include "llvm/Support/JSON.h"
#include <string>

namespace clcheck {

/// Cuts the bytes from a client into messages. After a damaged header it finds
/// its way back at the next Content-Length.
class MessageReader {
public:
  void append(llvm::StringRef Bytes) { Buffer += Bytes; }

  /// Empty until a whole message has arrived.
  std::optional<llvm::Expected<llvm::json::Value>> take();

private:
  std::string Buffer;
};

std::string framed(const llvm::json::Value &Message);

} // namespace clcheck

#endif

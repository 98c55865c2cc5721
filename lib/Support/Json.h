#ifndef CLCHECK_SUPPORT_JSON_H
#define CLCHECK_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace clcheck {

/// Unlike json::parse, it refuses nesting that would overflow the stack.
llvm::Expected<llvm::json::Value> parseJson(llvm::StringRef Text);

/// Text for a JSON string: bytes that are not UTF-8 are replaced.
std::string jsonText(llvm::StringRef Text);
llvm::json::Value jsonTexts(llvm::ArrayRef<std::string> Texts);

} // namespace clcheck

#endif

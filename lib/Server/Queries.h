#ifndef CLCHECK_SERVER_QUERIES_H
#define CLCHECK_SERVER_QUERIES_H

// What an editor asks about one place. Each runs Clang in this process, and
// answers in the protocol's terms.

#include "Core/Task.h"
#include "Server/Client.h"

namespace clcheck {

struct Question {
  /// The program that File is part of.
  const Task &Within;
  const Profile &Device;
  const std::string &File;
  const SourceText &Text;
  size_t Offset;
  /// See reportFor.
  const TextByFile &Uris;
  const Client &Editor;
};

llvm::json::Value completionAt(const Question &Asked);
llvm::json::Value signatureHelpAt(const Question &Asked);
llvm::json::Value hoverAt(const Question &Asked);
llvm::json::Value definitionAt(const Question &Asked);
llvm::json::Value symbolsIn(const Question &Asked);

inline constexpr llvm::StringLiteral ContractActionKind = "refactor.rewrite";
/// The code action that writes down the contract of the kernel whose name is on
/// that line, if it has conditions that are not stated yet.
llvm::json::Value contractActionsAt(const Question &Asked);

} // namespace clcheck

#endif

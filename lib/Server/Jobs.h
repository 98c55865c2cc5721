#ifndef CLCHECK_SERVER_JOBS_H
#define CLCHECK_SERVER_JOBS_H

// The work of the server. Each job runs in a process of its own, so that a
// crash costs one answer and the server's memory stays flat.

#include "Server/Queries.h"
#include "Session/Check.h"

namespace clcheck {

/// What a job starts from.
struct Snapshot {
  Settings CommandLine;
  std::string BuildFolder;
  RunSettings Running;
  /// The documents that differ from their files; null if none does.
  UnsavedFiles Unsaved;
  /// Of all open documents, by real path.
  TextByFile Uris;
  Client Editor;
};

struct CheckReply {
  /// JSON arrays; see DocumentReport.
  std::string Diagnostics, Actions;
  /// The real paths that the result depends on, existing or not.
  std::vector<std::string> Inputs;
  std::vector<uint64_t> Clean;
  /// The lines of the document that have a kernel's name.
  std::vector<unsigned> KernelLines;

  auto fields() {
    return std::tie(Diagnostics, Actions, Inputs, Clean, KernelLines);
  }
};

CheckReply checkDocument(const std::string &File, Snapshot Now);

using Answerer = llvm::json::Value (*)(const Question &);

/// Asks within the first program that File is part of.
llvm::json::Value answer(Answerer Ask, const std::string &File,
                         const SourceText &Text, size_t Offset,
                         const Snapshot &Now);

} // namespace clcheck

#endif

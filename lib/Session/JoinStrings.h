#ifndef CLCHECK_SESSION_JOINSTRINGS_H
#define CLCHECK_SESSION_JOINSTRINGS_H

#include "Core/Task.h"
#include "Frontend/Strings/FindStrings.h"

namespace clcheck {

/// Gives a file's text and strings. The result outlives the call that asks.
using HostReader =
    llvm::function_ref<llvm::Expected<const std::pair<Program, HostStrings> &>(
        const std::string &File)>;

/// Makes one text of the fragments that a configuration lists, which are files
/// and strings ("host.cpp#name"). The last one's file stands for the whole.
llvm::Expected<Embedding> joinStrings(llvm::ArrayRef<std::string> Fragments,
                                      HostReader Read);

} // namespace clcheck

#endif

#ifndef CLCHECK_SUPPORT_PROCESS_H
#define CLCHECK_SUPPORT_PROCESS_H

// This process, and the programs that it starts.

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <string>
#include <vector>

namespace clcheck {

/// Undoes what a parent may have left behind: closed standard streams, whose
/// numbers a socket would take, and an ignored SIGCHLD, which discards every
/// child's exit status.
llvm::Error resetInheritedState();

/// As NAME=VALUE.
std::vector<std::string> environment();

/// An empty Value unsets it.
void setVariable(const char *Name, const std::string &Value);

/// A file that lives in memory until this process ends. The result is a path
/// that only this process can use.
llvm::Expected<std::string> memoryFile(llvm::StringRef Contents);

/// From now on, standard output goes to the end of File.
llvm::Error redirectOutput(const std::string &File);

struct HelperCommand {
  /// The program's path, and its arguments.
  std::vector<std::string> Words;
  /// The files of standard input, and of standard output and error.
  std::string Input = "/dev/null", Output = "/dev/null";
  /// The descriptor on which it expects its socket.
  int SocketNumber = 3;
};

/// For the body of a ChildProcess: replaces this process, and returns only if
/// that fails.
llvm::Error becomeHelper(const HelperCommand &Command, int Socket);

/// Runs a command with this process's standard streams until it ends. Ctrl-C
/// ends only the command. Returns its status as a shell shows it.
llvm::Expected<int> runToEnd(llvm::ArrayRef<std::string> Command);

/// "exited with status 139 (Segmentation fault)", for such a status.
std::string describeShellStatus(int Status);

/// Gives standard output a new descriptor, and sends what is written to the old
/// one to standard error. A reader that leaves is then an error, not a signal.
int detachStandardOutput();

/// What standard input has ready, which may be nothing. Empty at its end.
std::optional<std::string> pollStandardInput();

} // namespace clcheck

#endif

#include "Journal.h"
#include <cstdlib>
#include <fcntl.h>
#include <unistd.h>

namespace clcheck {

/// Read when the layer is loaded, and never destroyed: threads may outlive
/// main.
static const auto *const Path = new std::string(
    std::getenv(JournalVariable) ? std::getenv(JournalVariable) : "");

void appendToJournal(EventKind Kind, const std::string &Encoded) {
  int Before = errno;
  std::string Frame = wire::encode(wire::encode(Kind) + Encoded);
  // Opened each time, since an application may close descriptors that it does
  // not know. One write to the end is not interleaved with another's.
  int File = open(Path->c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
  ssize_t Written = -1;
  if (File >= 0) {
    do
      Written = write(File, Frame.data(), Frame.size());
    while (Written < 0 && errno == EINTR);
    close(File);
  }
  if (Written != static_cast<ssize_t>(Frame.size()) && !Path->empty())
    unlink((*Path + IntactSuffix).c_str());
  errno = Before;
}

} // namespace clcheck

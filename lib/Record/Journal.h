#ifndef CLCHECK_RECORD_JOURNAL_H
#define CLCHECK_RECORD_JOURNAL_H

#include "Record/Events.h"
#include "llvm/ADT/StringRef.h"

namespace clcheck {

/// All that the layer saw of an application.
struct Journal {
  struct Entry {
    std::string Source, Options, Folder;
    DeviceInfo Device;
    RecordedProgram Done;
    /// Of its first build; see BuildEvent.
    int64_t Time = 0;
    std::vector<EmbeddedHeader> Headers;
  };

  /// In the order of their first builds.
  std::vector<Entry> Programs;
  RecordedRun Run;
  /// With --log-calls.
  std::vector<CallEvent> Calls;

  static Journal parse(llvm::StringRef Bytes);
};

} // namespace clcheck

#endif

#ifndef CLCHECK_SUPPORT_SOURCEFILES_H
#define CLCHECK_SUPPORT_SOURCEFILES_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>
#include <vector>

namespace clcheck {

/// A file's lines, which end as they do for Clang: at LF, CRLF or CR. Lines and
/// byte columns count from 1.
class SourceText {
public:
  explicit SourceText(std::string Contents);

  llvm::StringRef text() const { return Text; }
  unsigned lineCount() const { return Starts.size(); }
  /// Without its end; empty if there is no such line.
  std::optional<llvm::StringRef> line(unsigned Number) const;
  std::pair<unsigned, unsigned> placeOf(size_t Offset) const;

  /// The UTF-16 code units before a byte column.
  unsigned unitsBefore(unsigned Line, unsigned Column) const;
  /// The inverse. Places past the end of a line or of the text are its end.
  size_t offsetOf(unsigned Line, unsigned Units) const;

private:
  std::string Text;
  std::vector<size_t> Starts;
};

/// Text by normal path, which stands in for what is on disk.
using TextByFile = llvm::StringMap<std::string>;

/// What an editor holds and the disk does not, by real path.
using UnsavedFiles = std::shared_ptr<const TextByFile>;

/// Null if the file on disk counts.
const std::string *unsavedText(const UnsavedFiles &Unsaved,
                               llvm::StringRef Path);

/// Reads each file once.
class SourceFiles {
public:
  explicit SourceFiles(const TextByFile &Known) : Known(Known) {}

  /// Has no lines if the file cannot be read.
  const SourceText &operator[](llvm::StringRef File);

private:
  const TextByFile &Known;
  llvm::StringMap<SourceText> Read;
};

/// Kernel source as compilers take it: decoded, and if it is wrapped whole in
/// R"( ... )", with spaces in place of that.
std::string decodeSource(llvm::StringRef Bytes);

/// Path may be StandardInputName. What is too large for source is refused, and
/// so is a stream that does not end.
llvm::Expected<std::string> readSourceBytes(llvm::StringRef Path);

/// The same, decoded.
llvm::Expected<std::string> readSource(llvm::StringRef Path);

/// A file of settings as UTF-8, however it was saved.
llvm::Expected<std::string> readTextFile(llvm::StringRef Path);

} // namespace clcheck

#endif

#ifndef CLCHECK_CORE_TEXTMAP_H
#define CLCHECK_CORE_TEXTMAP_H

#include "Core/Finding.h"
#include "Support/SourceFiles.h"

namespace clcheck {

/// From this offset of a text on, its bytes are those at a place in a file.
struct TextSegment {
  uint32_t Offset = 0;
  Location At;

  auto fields() { return std::tie(Offset, At); }
};

/// Text that was put together from pieces of other files. No segment spans a
/// line end of its file.
struct MappedText {
  std::string Text;
  /// By offset.
  std::vector<TextSegment> Segments;

  void append(const MappedText &More) {
    for (const TextSegment &Next : More.Segments)
      Segments.push_back(
          {static_cast<uint32_t>(Text.size() + Next.Offset), Next.At});
    Text += More.Text;
  }
  auto fields() { return std::tie(Text, Segments); }
};

/// Kernel source that a host file hands to the driver.
struct EmbeddedProgram {
  /// Of the call that takes it.
  Location At;
  MappedText Source;
  std::string Options;
  /// False if the host puts them together as it runs.
  bool KnowsOptions = false;

  auto fields() { return std::tie(At, Source, Options, KnowsOptions); }
};

/// Leads from places in a text that was put together to where they were
/// written.
class TextMap {
public:
  /// File is the name that the text was checked under. A place in it that has
  /// no line leads to Whole, if that is given.
  TextMap(std::string File, MappedText Mapped,
          std::optional<Location> Whole = std::nullopt)
      : File(std::move(File)), Lines(std::move(Mapped.Text)),
        Segments(std::move(Mapped.Segments)), Whole(std::move(Whole)) {}

  /// A place in another file or in no segment stays.
  void move(Location &At) const;

private:
  std::string File;
  SourceText Lines;
  std::vector<TextSegment> Segments;
  std::optional<Location> Whole;
};

} // namespace clcheck

#endif

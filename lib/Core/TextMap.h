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
  /// The bytes from Begin up to End.
  MappedText slice(size_t Begin, size_t End = std::string::npos) const;
  /// Where the byte at an offset is written; has no line if nowhere.
  Location placeOf(size_t Offset) const;
  auto fields() { return std::tie(Text, Segments); }
};

/// Kernel source in the strings of a host file.
struct EmbeddedProgram {
  enum class OptionsAre : uint8_t {
    /// They stand in the file as literals.
    Known,
    /// The host puts them, or lines of the source, together as it runs.
    Computed,
    /// The file does not show the string being built.
    Unseen,
    /// The configuration lists the program.
    Stated,
  };

  /// Of the call that takes it, or else of the string.
  Location At;
  MappedText Source;
  std::string Options;
  OptionsAre Given = OptionsAre::Computed;
  /// What the configuration calls it, as in "host.cpp#name". May be empty.
  std::string Name;

  auto fields() { return std::tie(At, Source, Options, Given, Name); }
};

/// Leads from places in a text that was put together to where they were
/// written.
class TextMap {
public:
  /// File is the name that the text was checked under. A place in it that has
  /// no line leads to Whole, if that is given.
  TextMap(std::string File, MappedText Mapped,
          std::optional<Location> Whole = std::nullopt)
      : File(std::move(File)), Lines(Mapped.Text), Mapped(std::move(Mapped)),
        Whole(std::move(Whole)) {}

  /// A place in another file or in no segment stays.
  void move(Location &At) const;

private:
  std::string File;
  SourceText Lines;
  MappedText Mapped;
  std::optional<Location> Whole;
};

} // namespace clcheck

#endif

#ifndef CLCHECK_CORE_TEXTMAP_H
#define CLCHECK_CORE_TEXTMAP_H

#include "Core/Finding.h"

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

} // namespace clcheck

#endif

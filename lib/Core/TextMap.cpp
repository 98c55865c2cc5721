#include "Core/TextMap.h"

using namespace llvm;

namespace clcheck {

void TextMap::move(Location &At) const {
  if (At.File != File)
    return;
  std::optional<StringRef> Line = Lines.line(At.Line);
  if (!Line) {
    At = Whole.value_or(At);
    return;
  }
  auto PlaceOf = [&](unsigned Column) {
    size_t Offset = Line->data() - Lines.text().data() +
                    std::min<size_t>(std::max(Column, 1U) - 1, Line->size());
    auto After = partition_point(Segments, [&](const TextSegment &Next) {
      return Next.Offset <= Offset;
    });
    if (After == Segments.begin() || !After[-1].At.Line)
      return Location{File, At.Line, Column};
    Location Place = After[-1].At;
    Place.Column += Offset - After[-1].Offset;
    return Place;
  };
  Location Moved = PlaceOf(At.Column);
  if (At.SpanEnd > At.SpanBegin)
    if (Location Begin = PlaceOf(At.SpanBegin), Last = PlaceOf(At.SpanEnd - 1);
        Begin.sharesLineWith(Moved) && Last.sharesLineWith(Moved)) {
      Moved.SpanBegin = Begin.Column;
      Moved.SpanEnd = Last.Column + 1;
    }
  At = std::move(Moved);
}

} // namespace clcheck

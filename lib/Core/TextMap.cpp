#include "Core/TextMap.h"

using namespace llvm;

namespace clcheck {

Location MappedText::placeOf(size_t Offset) const {
  auto After = partition_point(
      Segments, [&](const TextSegment &Next) { return Next.Offset <= Offset; });
  if (After == Segments.begin() || !After[-1].At.Line)
    return {};
  Location Place = After[-1].At;
  Place.Column += Offset - After[-1].Offset;
  return Place;
}

MappedText MappedText::slice(size_t Begin, size_t End) const {
  MappedText Part{StringRef(Text).slice(Begin, End).str()};
  if (Part.Text.empty())
    return Part;
  Part.Segments.push_back({0, placeOf(Begin)});
  auto Next = partition_point(Segments, [&](const TextSegment &Known) {
    return Known.Offset <= Begin;
  });
  for (; Next != Segments.end() && Next->Offset < End; ++Next)
    Part.Segments.push_back(
        {static_cast<uint32_t>(Next->Offset - Begin), Next->At});
  return Part;
}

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
    Location Place = Mapped.placeOf(Offset);
    return Place.Line ? Place : Location{File, At.Line, Column};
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

#include "Check/Relocate.h"

using namespace llvm;

namespace clcheck {

void Relocator::move(Location &At) const {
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

void Relocator::move(Finding &Found) const {
  move(Found.At);
  for (Note &Added : Found.Notes)
    move(Added.At);
  for (Claim &Held : Found.Claims)
    move(Held.At);
  for (Location &Anchor : Found.Anchors)
    move(Anchor);
  Found.Fixes.clear();
}

void Relocator::move(LineRange &Range) const {
  if (!Range.First)
    return;
  Location First{Range.File, Range.First, 1};
  Location Last{Range.File, Range.Last, UINT_MAX};
  move(First);
  move(Last);
  Range = {First.File, First.Line,
           First.File == Last.File ? Last.Line : First.Line};
}

void Relocator::move(CheckedProgram &Checked) const {
  for (Finding &Found : Checked.Linted.Findings)
    move(Found);
  for (BuildResult &Build : Checked.Builds)
    for (Finding &Found : Build.Findings)
      move(Found);
  for (Suppression &Comment : Checked.Linted.Suppressions) {
    move(Comment.At);
    move(Comment.Covers);
  }
  for (LineRange &Range : Checked.Linted.Skipped)
    move(Range);
}

} // namespace clcheck

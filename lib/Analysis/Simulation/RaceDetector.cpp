#include "Analysis/Simulation/RaceDetector.h"

using namespace llvm;

namespace clcheck {

/// Two work-items for each place are enough: whoever comes next is not both.
/// One more is kept from the first group, for the groups that follow.
void RaceDetector::remember(Word &History, const Touch &Now) {
  Touch *Stale = nullptr;
  unsigned Current = 0;
  bool HasForeign = false;
  for (Touch &Known : History.Touches) {
    if (Known.Made != Now.Made || Known.Bytes != Now.Bytes ||
        Known.IsWriteBack != Now.IsWriteBack)
      continue;
    if (Known.Group != Now.Group) {
      if (std::exchange(HasForeign, true))
        Stale = &Known;
    } else if (Known.Item == Now.Item) {
      Known = Now;
      return;
    } else if (Known.Barriers != Now.Barriers) {
      Stale = &Known;
    } else {
      ++Current;
    }
  }
  if (Stale)
    *Stale = Now;
  else if (Current < 2)
    History.Touches.push_back(Now);
}

static bool conflicts(const Touch &First, const Touch &Second) {
  if (!(First.Bytes & Second.Bytes))
    return false;
  // Writing back what was just read can only undo another's write.
  if (First.IsWriteBack || Second.IsWriteBack)
    return First.IsWriteBack != Second.IsWriteBack && First.Made->writes() &&
           Second.Made->writes();
  MemoryScope Shared = MemoryScope::SubGroup;
  if (First.Group != Second.Group)
    Shared = MemoryScope::Device;
  else if (First.SubGroup != Second.SubGroup)
    Shared = MemoryScope::Group;
  return (First.Made->writes() || Second.Made->writes()) &&
         std::min(First.Made->Scope, Second.Made->Scope) < Shared;
}

RaceDetector::Word &RaceDetector::wordAt(Line &Near, int64_t Offset) {
  uint32_t &Number = Near[(Offset >> 2) & (Near.size() - 1)];
  bool IsNew = !Number;
  if (IsNew)
    Number = ++WordCount;
  if (Number > Words.size())
    return Words.emplace_back();
  Word &History = Words[Number - 1];
  if (IsNew) {
    History.Touches.clear();
    History.Writer = {Touch::NoItem, Touch::NoItem};
    History.HasChanged = false;
  }
  return History;
}

unsigned RaceDetector::record(const Place &At, uint64_t Size, Touch &Now,
                              function_ref<void(const Collision &)> Report) {
  unsigned Work = 0;
  Line *Near = nullptr;
  for (uint64_t Done = 0; Done < Size;) {
    Place Part = At + Done;
    unsigned First = Part.Offset & 3;
    unsigned Count = std::min<uint64_t>(4 - First, Size - Done);
    Done += Count;
    if (!Near || !(Part.Offset & ((1 << LineShift) - 1)))
      Near = &Lines[Part.block(LineShift)];
    Now.Bytes = maskTrailingOnes<uint8_t>(Count) << First;
    Word &History = wordAt(*Near, Part.Offset);
    Work += History.Touches.size();
    for (const Touch &Earlier : History.Touches) {
      if (!conflicts(Earlier, Now))
        continue;
      bool LacksFence = false;
      if (Earlier.Group == Now.Group) {
        bool IsNear = Earlier.SubGroup == Now.SubGroup;
        // The wait for a copy orders it before whatever follows.
        if (Earlier.Item == Now.Item || Earlier.Item == Touch::NoItem ||
            Earlier.Fences != Now.Fences ||
            (IsNear && Earlier.SubGroupFences != Now.SubGroupFences))
          continue;
        LacksFence =
            Earlier.Barriers != Now.Barriers ||
            (IsNear && Earlier.SubGroupBarriers != Now.SubGroupBarriers);
        // A read has its value by the time that any barrier is passed.
        if (LacksFence && !Earlier.Made->writes())
          continue;
      }
      // A reader is safe from equal writes only if it made one itself, or if
      // they changed nothing.
      bool IsHarmless = Now.Value && Earlier.Value &&
                        Now.Value->Hash == Earlier.Value->Hash &&
                        (Now.Made->writes() || !History.HasChanged ||
                         History.Writer == std::pair(Now.Group, Now.Item));
      Report({Earlier, Part.Offset, LacksFence, IsHarmless});
    }
    if (Now.Made->writes() && !Now.IsWriteBack) {
      History.Writer = {Now.Group, Now.Item};
      History.HasChanged |= !Now.Value || !Now.Value->IsSilent;
    }
    remember(History, Now);
  }
  return Work;
}

} // namespace clcheck

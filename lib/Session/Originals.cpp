#include "Session/Originals.h"
#include "Core/FileNames.h"
#include "Frontend/Scan/KernelHeads.h"
#include "Frontend/Strings/FindStrings.h"
#include "Frontend/Strings/Templates.h"
#include "Project/FolderWalk.h"
#include "Support/Encoding.h"
#include "Support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace llvm;

namespace clcheck {

/// Part lies within the text of Whole.
static void addPart(const MappedText &Whole, StringRef Part,
                    std::vector<MappedText> &Into) {
  // A short text may be there by chance.
  constexpr size_t Shortest = 32;
  Part = Part.trim();
  size_t Begin = Part.data() - Whole.Text.data();
  if (Part.size() >= Shortest)
    Into.push_back(Whole.slice(Begin, Begin + Part.size()));
}

static void addFile(const std::string &File, std::vector<MappedText> &Into) {
  MappedText Whole{expectedToOptional(readSource(File)).value_or("")};
  SourceText Lines(Whole.Text);
  for (unsigned Line = 1; std::optional<StringRef> Text = Lines.line(Line);
       ++Line)
    Whole.Segments.push_back(
        {uint32_t(Text->data() - Lines.text().data()), {File, Line, 1}});
  addPart(Whole, Whole.Text, Into);
}

/// Of a template, the parts between its holes count.
static void addStrings(const std::string &File, std::vector<MappedText> &Into) {
  Program Host{
      File, decodeText(expectedToOptional(readSourceBytes(File)).value_or(""))};
  if (!mayDefineKernel(Host.Text))
    return;
  HostStrings Found = findStrings(Host);
  for (const EmbeddedProgram &String :
       concat<EmbeddedProgram>(Found.Programs, Found.Fragments))
    for (StringRef Part : split(String.Source.Text, Hole))
      addPart(String.Source, Part, Into);
}

static bool mayHoldStrings(StringRef File) {
  return !is_contained({StringSyntax::None, StringSyntax::Unread},
                       stringSyntaxOf(File));
}

std::vector<MappedText>
findOriginals(const std::set<std::string> &HeaderNames) {
  std::string Start = normalPath(".");
  if (isRecording(Start))
    return {};
  SmallString<128> Home;
  sys::path::home_directory(Home);
  auto IsKernelText = [&](StringRef File) {
    return isKernelFile(File) || isKernelHeader(File) ||
           HeaderNames.contains(sys::path::filename(File).str());
  };
  std::set<std::string> Files =
      walkFolder(Start,
                 Start == "/" || Start == Home ? Depth::Folder : Depth::Tree,
                 [&](StringRef File) {
                   return IsKernelText(File) || mayHoldStrings(File);
                 })
          .Files;
  // Of equal texts the first wins: a file, rather than a generated string.
  std::vector<MappedText> Found;
  for (const std::string &File : make_filter_range(Files, IsKernelText))
    addFile(File, Found);
  for (const std::string &File : make_filter_range(Files, mayHoldStrings))
    addStrings(File, Found);
  stable_sort(Found, [](const MappedText &Left, const MappedText &Right) {
    return Left.Text.size() > Right.Text.size();
  });
  return Found;
}

MappedText matchText(std::string Text, ArrayRef<MappedText> Originals) {
  std::map<uint32_t, Location> Starts;
  std::string Unmatched = Text;
  for (const MappedText &Known : Originals) {
    size_t At = StringRef(Unmatched).find(Known.Text);
    if (At == StringRef::npos)
      continue;
    Unmatched.replace(At, Known.Text.size(), Known.Text.size(), '\0');
    for (const TextSegment &Next : Known.Segments)
      Starts[At + Next.Offset] = Next.At;
    Starts.try_emplace(At + Known.Text.size());
  }
  MappedText Mapped{std::move(Text)};
  for (auto &[Offset, At] : Starts)
    Mapped.Segments.push_back({Offset, std::move(At)});
  return Mapped;
}

} // namespace clcheck

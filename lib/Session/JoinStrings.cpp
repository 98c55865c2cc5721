#include "Session/JoinStrings.h"
#include "Core/FileNames.h"
#include "Support/Paths.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

static MappedText wholeOf(const Program &File) {
  SourceText Lines(File.Text);
  MappedText Whole{File.Text};
  for (unsigned Line = 1; Line <= Lines.lineCount(); ++Line)
    Whole.Segments.push_back(
        {static_cast<uint32_t>(Lines.offsetOf(Line, 0)), {File.File, Line, 1}});
  return Whole;
}

static Error unknownString(StringRef File, StringRef Name,
                           const HostStrings &Known) {
  std::vector<StringRef> Names;
  for (const EmbeddedProgram &Next :
       concat<const EmbeddedProgram>(Known.Programs, Known.Fragments))
    Names.emplace_back(Next.Name);
  return failure("{0} has no string named '{1}'{2}", displayPath(File), Name,
                 didYouMean(Name, Names));
}

Expected<Embedding> joinStrings(ArrayRef<std::string> Fragments,
                                HostReader Read) {
  Embedding Joined{{.Given = EmbeddedProgram::OptionsAre::Stated}};
  for (const std::string &Fragment : Fragments) {
    auto [Path, Name] = splitStringName(Fragment);
    auto Found = Read(Path.str());
    if (!Found)
      return Found.takeError();
    const auto &[File, Strings] = *Found;
    const EmbeddedProgram *String = Strings.find(Name);
    if (!Name.empty() && !String)
      return unknownString(Path, Name, Strings);
    Joined.String.Source.append(String ? String->Source : wholeOf(File));
    Joined.String.Source.Text += '\n';
    Joined.String.At = String ? String->At : Location{File.File};
    Joined.HostFile = File;
    append_range(Joined.Suppressions, Strings.Suppressions);
  }
  return Joined;
}

} // namespace clcheck

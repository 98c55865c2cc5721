#include "Frontend/Amalgamate.h"
#include "Support/Limits.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
namespace scan = clang::dependency_directives_scan;

namespace clcheck {

namespace {

class Amalgam {
public:
  explicit Amalgam(const BuildOptions &Options) : Options(Options) {}

  Error append(const std::string &File, StringRef Contents);
  /// Empty if there is no such header.
  std::string find(StringRef Name, StringRef FirstFolder) const;
  Error include(const std::string &File);

  std::string Text;

private:
  /// Spelled has its quotes or brackets, and stands in File.
  std::string findFrom(StringRef File, StringRef Spelled) const {
    return find(Spelled.drop_front().drop_back(),
                Spelled.front() == '"' ? sys::path::parent_path(File) : "");
  }
  std::string resolveTests(StringRef Condition, StringRef File) const;
  void markLine(StringRef File, unsigned Line);

  const BuildOptions &Options;
  /// Real paths.
  std::vector<std::string> Open;
  StringMap<unsigned> Numbers;
};

} // namespace

std::string Amalgam::find(StringRef Name, StringRef FirstFolder) const {
  std::vector<std::string> Folders = Options.IncludeFolders;
  if (!FirstFolder.empty())
    Folders.insert(Folders.begin(), FirstFolder.str());
  Folders.push_back(normalPath(".", Options.Folder));
  for (const std::string &Folder : Folders)
    if (std::string Path = normalPath(Name, Folder);
        sys::fs::is_regular_file(Path))
      return Path;
  return "";
}

/// With the bare name, so that no path of this machine is shipped.
void Amalgam::markLine(StringRef File, unsigned Line) {
  if (!Text.empty() && Text.back() != '\n')
    Text += '\n';
  raw_string_ostream OS(Text);
  OS << "#line " << Line << " \"";
  // Two would start a trigraph.
  std::string Name = sys::path::filename(File).str();
  replace(Name, '?', '_');
  OS.write_escaped(Name) << "\"\n";
}

/// A header that is written in will not be there for __has_include to find.
std::string Amalgam::resolveTests(StringRef Condition, StringRef File) const {
  static const Regex Test(
      R"(__has_include[ \t]*\([ \t]*(["<][^">]*[">])[ \t]*\))");
  std::string Resolved;
  for (SmallVector<StringRef, 3> Parts; Test.match(Condition, &Parts);) {
    Resolved.append(Condition.begin(), Parts[0].begin());
    Resolved += findFrom(File, Parts[1]).empty() ? Parts[0] : "(1)";
    Condition = Condition.drop_front(Parts[0].end() - Condition.begin());
  }
  return Resolved + Condition.str();
}

Error Amalgam::include(const std::string &File) {
  // The program compiles, so a guard must end this cycle.
  if (is_contained(Open, realPath(File)))
    return Error::success();
  if (Text.size() > MostFileBytes)
    return failure("with its headers written in, the source passes {0} MiB",
                   MostFileBytes >> 20);
  Expected<std::string> Contents = readSource(File);
  return Contents ? append(File, *Contents) : Contents.takeError();
}

Error Amalgam::append(const std::string &File, StringRef Contents) {
  SourceText Lines(Contents.str());
  Contents = Lines.text();
  SmallVector<scan::Token> Tokens;
  SmallVector<scan::Directive> Directives;
  if (clang::scanSourceForDependencyDirectives(Contents, Tokens, Directives))
    return failure("the directives of {0} cannot be read", displayPath(File));
  Open.push_back(realPath(File));
  bool IsOnce = any_of(Directives, [](const scan::Directive &Next) {
    return Next.Kind == scan::pp_pragma_once;
  });
  if (IsOnce)
    Text +=
        formatv("#ifndef CLCHECK_ONCE_{0}\n#define CLCHECK_ONCE_{0}\n",
                Numbers.try_emplace(Open.back(), Numbers.size()).first->second);
  markLine(File, 1);
  size_t Copied = 0;
  for (const scan::Directive &Next : Directives) {
    bool IsCondition = is_contained(
        {scan::pp_if, scan::pp_elif, scan::pp_else, scan::pp_endif}, Next.Kind);
    if (!IsCondition && Next.Kind != scan::pp_include &&
        Next.Kind != scan::pp_pragma_once)
      continue;
    size_t Begin = Next.Tokens.front().Offset;
    size_t End = Next.Tokens.back().getEnd();
    std::string Header;
    if (Next.Kind == scan::pp_include && Next.Tokens.size() > 2) {
      StringRef Name =
          Contents.substr(Next.Tokens[2].Offset, Next.Tokens[2].Length);
      if (Name.size() < 2 || !StringRef("\"<").contains(Name.front()))
        return failure(
            "{0}:{1}: a header that a macro names cannot be written in",
            displayPath(File), Lines.placeOf(Begin).first);
      Header = findFrom(File, Name);
      // It is for another compiler.
      if (Header.empty())
        continue;
    }
    Text += Contents.slice(Copied, Begin);
    if (IsCondition)
      Text += resolveTests(Contents.slice(Begin, End), File);
    Copied = End;
    if (!Header.empty()) {
      Text += '\n';
      if (Error Failed = include(Header))
        return Failed;
    }
    // A #line in a branch that is skipped does nothing.
    markLine(File, Lines.placeOf(End).first);
  }
  // The empty line ends one that a backslash continues.
  Text += (Contents.substr(Copied) + (IsOnce ? "\n\n#endif\n" : "\n\n")).str();
  Open.pop_back();
  return Error::success();
}

Expected<std::string> amalgamate(const Program &Source) {
  Amalgam Whole(Source.Options);
  Whole.Text = Source.Options.macrosAsDirectives();
  for (const std::string &Name : Source.Options.ForcedIncludes)
    if (Error Failed = Whole.include(Whole.find(Name, "")))
      return Failed;
  if (Error Failed = Whole.append(Source.File, Source.Text))
    return Failed;
  return std::move(Whole.Text);
}

} // namespace clcheck

#include "Core/BuildOptions.h"
#include "Support/Paths.h"
#include "Support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace clcheck {

static constexpr Language Languages[] = {
    {"CL1.0", 100, false}, {"CL1.1", 110, false},   {"CL1.2", 120, false},
    {"CL2.0", 200, false}, {"CL3.0", 300, false},   {"CL3.1", 310, false},
    {"CLC++", 200, true},  {"CLC++1.0", 200, true}, {"CLC++2021", 300, true},
};

static constexpr StringRef StandardFlags[] = {
    "-cl-denorms-are-zero",
    "-cl-fast-relaxed-math",
    "-cl-finite-math-only",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-kernel-arg-info",
    "-cl-mad-enable",
    "-cl-no-signed-zeros",
    "-cl-no-subgroup-ifp",
    "-cl-opt-disable",
    "-cl-single-precision-constant",
    "-cl-strict-aliasing",
    "-cl-uniform-work-group-size",
    "-cl-unsafe-math-optimizations",
};

Expected<Language> Language::parse(StringRef Standard) {
  std::vector<std::string> Known;
  for (const Language &Candidate : Languages) {
    if (Candidate.Standard.equals_insensitive(Standard))
      return Candidate;
    Known.push_back(Candidate.Standard.str());
  }
  return failure("unknown language in -cl-std={0}; the choices are {1}",
                 Standard, listed(Known));
}

std::string versionName(unsigned Version) {
  return formatv("{0}.{1}", Version / 100, Version / 10 % 10);
}

bool affectsParsing(StringRef Flag) {
  return Flag == "-cl-single-precision-constant" ||
         Flag == "-cl-fast-relaxed-math" || Flag == "-cl-finite-math-only";
}

StringRef vendorOf(StringRef Flag) {
  StringRef Word = Flag.drop_front(strlen("-cl-")).split('-').first;
  return is_contained({"nv", "intel", "arm", "amd", "qcom", "img"}, Word) ? Word
                                                                          : "";
}

static Expected<Macro> parseMacro(StringRef Prefix, StringRef Text) {
  // Like Clang, take a definition only up to the end of its first line.
  auto [Name, Value] = Text.substr(0, Text.find_first_of("\r\n")).split('=');
  StringRef Identifier = Name.split('(').first;
  if (Identifier.empty() || isDigit(Identifier.front()) ||
      !all_of(Identifier,
              [](char C) { return isAlnum(C) || C == '_' || C == '$'; }))
    return failure("'{0}' after {1} is not a macro name", Name, Prefix);
  if (Prefix == "-U")
    return Macro{Name.str(), std::nullopt};
  return Macro{Name.str(), Text.contains('=') ? Value.str() : "1"};
}

Error BuildOptions::add(StringRef Prefix, StringRef Value) {
  std::string Joined = (Prefix + Value).str();
  if (Prefix == "-include") {
    // What is not in the working directory is left to the include path.
    std::string Path = storedPath(Value, Folder);
    ForcedIncludes.push_back(sys::fs::exists(Path) ? Path : Value.str());
    Spelled.push_back(Prefix.str());
    Spelled.push_back(Value.str());
    return Error::success();
  }
  if (Prefix == "-D" || Prefix == "-U") {
    if (Error Bad = parseMacro(Prefix, Value).moveInto(Macros.emplace_back()))
      return Bad;
  } else if (Prefix == "-I") {
    IncludeFolders.push_back(storedPath(Value.empty() ? "." : Value, Folder));
  } else if (Prefix == "-W") {
    Warnings.push_back(Joined);
    // The only one that the specification gives clBuildProgram.
    if (Value == "error")
      Verbatim.push_back(Joined);
    else if (Value == "no-error")
      erase(Verbatim, "-Werror");
  } else if (Prefix == "-O" || Prefix == "-g") {
    if (Value.size() > 1 || !StringRef("012345gsz").contains(Value))
      return failure("unknown build option '{0}'", Joined);
    Verbatim.push_back(Joined);
  } else if (Value.consume_front("ext=")) {
    for (StringRef Item : split(Value, ',')) {
      if (!isIdentifier(Item.substr(1)) || !StringRef("+-").contains(Item[0]))
        return failure("'{0}' in -cl-ext= is not +NAME or -NAME", Item);
      Extensions.push_back(Item.str());
    }
    Verbatim.push_back(Joined);
  } else if (Value.consume_front("std=")) {
    if (Error Bad = Language::parse(Value).moveInto(Stated))
      return Bad;
  } else if (is_contained(StandardFlags, Joined) || !vendorOf(Joined).empty()) {
    Flags.push_back(Joined);
  } else {
    return failure("unknown build option '{0}'{1}", Joined,
                   didYouMean(Joined, StandardFlags));
  }
  Spelled.push_back(Joined);
  return Error::success();
}

Error BuildOptions::addAll(ArrayRef<std::string> Words) {
  static constexpr StringRef Prefixes[] = {"-include", "-cl-", "-D", "-U",
                                           "-I",       "-W",   "-O", "-g"};
  while (!Words.empty()) {
    StringRef Value = Words.consume_front();
    if (Value == "-w")
      continue;
    const StringRef *Prefix = find_if(
        Prefixes, [&](StringRef Start) { return Value.consume_front(Start); });
    if (Prefix == std::end(Prefixes))
      return failure("'{0}' is not a build option; they start with -D, -U, -I, "
                     "-include, -W, -O, -g or -cl-",
                     Value);
    bool IsSeparate = Value.empty() && *Prefix != "-O" && *Prefix != "-g";
    if (IsSeparate && Words.empty())
      return failure("{0} needs a value", *Prefix);
    if (Error Bad =
            add(*Prefix, IsSeparate ? Words.consume_front() : Value.ltrim()))
      return Bad;
  }
  return Error::success();
}

void BuildOptions::append(const BuildOptions &Later) {
  if (Later.Stated)
    Stated = Later.Stated;
  for (const Macro &Newer : Later.Macros)
    erase_if(Macros, [&](const Macro &Older) {
      return StringRef(Older.Name).split('(').first ==
             StringRef(Newer.Name).split('(').first;
    });
  append_range(Macros, Later.Macros);
  append_range(IncludeFolders, Later.IncludeFolders);
  // Two sources of settings may name the same fragment.
  erase_if(ForcedIncludes, [&](const std::string &File) {
    return is_contained(Later.ForcedIncludes, File);
  });
  append_range(ForcedIncludes, Later.ForcedIncludes);
  append_range(Flags, Later.Flags);
  append_range(Warnings, Later.Warnings);
  if (is_contained(Later.Warnings, "-Wno-error"))
    erase(Verbatim, "-Werror");
  append_range(Verbatim, Later.Verbatim);
  append_range(Extensions, Later.Extensions);
  append_range(Spelled, Later.Spelled);
}

std::string BuildOptions::macrosAsDirectives() const {
  std::string Text;
  for (const Macro &Given : Macros)
    // The comment keeps a final backslash from joining the next line.
    Text +=
        Given.Value
            ? formatv("#define {0} {1} /**/\n", Given.Name, *Given.Value).str()
            : "#undef " + Given.Name + "\n";
  return Text;
}

void BuildOptions::addFromHost(StringRef Text) {
  BumpPtrAllocator Memory;
  StringSaver Saver(Memory);
  SmallVector<const char *> Split;
  // Drivers are no shell: only double quotes group words, so -DSEP=',' keeps
  // its character. Those are the rules of a command line on Windows.
  cl::TokenizeWindowsCommandLine(Text, Saver, Split);
  std::vector<std::string> All(Split.begin(), Split.end());
  for (ArrayRef<std::string> Words = All; !Words.empty();) {
    size_t Count =
        is_contained<StringRef>({"-D", "-U", "-I", "-include"}, Words[0]) ? 2
                                                                          : 1;
    ArrayRef<std::string> Option = Words.take_front(Count);
    // With -Werror, a warning of Clang's would stop a program that builds.
    if (Option[0] != "-Werror" && !errorToBool(BuildOptions().addAll(Option)))
      cantFail(addAll(Option));
    // A -D or -I with no value at all crashes PoCL.
    else if (Option.size() == Count)
      append_range(Verbatim, Option);
    Words = Words.drop_front(Option.size());
  }
}

Language BuildOptions::languageOf(StringRef File) const {
  if (Stated)
    return *Stated;
  return File.ends_with_insensitive(".clcpp")
             ? cantFail(Language::parse("CLC++"))
             : Default;
}

bool BuildOptions::fixesLanguageOf(StringRef File) const {
  return Stated || languageOf(File).IsCpp;
}

} // namespace clcheck

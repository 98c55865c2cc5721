// Feeds libFuzzer's input to the parser that CLCHECK_FUZZ names, and the result
// to what uses it.

#include "Device/BuildLog.h"
#include "Device/ProfileFile.h"
#include "Frontend/Strings/FindStrings.h"
#include "Lint/Lint.h"
#include "Project/CompileCommands.h"
#include "Project/Configuration.h"
#include "Record/Journal.h"
#include "Record/Manifest.h"
#include "Server/Transport.h"
#include "Session/Baseline.h"
#include "Session/Suppressions.h"
#include "Solver/Solver.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace clcheck;
using namespace llvm;

static Task kernelAfter(StringRef Comments) {
  return {{.File = "/fuzz.cl", .Text = Comments.str() + R"(
kernel void k(global int *a, local int *t, int n, constant int *b) {
  t[get_local_id(0)] = b[n];
  barrier(CLK_LOCAL_MEM_FENCE);
  { int n = t[0]; a[get_global_id(0)] = n; }
})"}};
}

static void require(bool Holds) {
  if (!Holds)
    abort();
}

static void fuzzLog(StringRef Text) {
  judgeBuild("clBuildProgram", 0, Text);
  judgeBuild("clBuildProgram", -11, Text);
  Resources Kernel{"k"};
  readPtxasFigures(Text, Kernel);
}

/// One on each line, as a flag writes it.
static void fuzzFacts(StringRef Text) {
  LaunchFacts Facts;
  for (StringRef Line : split(Text, '\n'))
    consumeError(Facts.add(Line.split('=').first, Line.split('=').second));
  Facts.spelled();
  Facts.hasUniformGroups();
  for (const FactExpression &Condition : Facts.Assumptions)
    Condition.partialValues(std::bind_front(&LaunchFacts::valueOf, &Facts));
  for (const auto &[Name, Length] : Facts.Buffers)
    Length.evaluate([](const Quantity &) { return INT64_MIN; });
}

/// Launch facts and suppressions.
static void fuzzComments(StringRef Text) {
  // Anything outside the comment would only fuzz Clang.
  if (Text.contains("*/") || Text.contains('\\') || Text.contains("??"))
    return;
  Task Asked = kernelAfter(("/* " + Text + " */").str());
  Suppressions Comments;
  Comments.filter({Asked, lint(Asked, Profile::generic(), {}).Result});
  Comments.complaints();
}

/// The lexers of other languages, and the templates of their strings.
static void fuzzStrings(StringRef Text) {
  for (const char *File : {"/fuzz.py", "/fuzz.rs"})
    for (const EmbeddedProgram &Found :
         findStrings({File, Text.str()}).Programs)
      kernelPlaces(Found.Source);
}

static void fuzzProfile(StringRef Text) {
  if (std::optional<Profile> Read = expectedToOptional(parseProfile(Text))) {
    require(expectedToOptional(parseProfile(formatProfile(*Read, ""))) == Read);
    lint(kernelAfter(""), *Read, {});
  }
}

static void fuzzRecording(StringRef Text) {
  std::optional<Manifest> Read = expectedToOptional(Manifest::parse(Text));
  if (!Read)
    return;
  require(expectedToOptional(Manifest::parse(Read->format())).has_value());
  for (const Manifest::Entry &Next : Read->Programs) {
    Task Asked = kernelAfter("");
    Asked.Recorded = std::make_shared<RecordedProgram>(Next.Done);
    lint(Asked, Profile::generic(), {});
  }
}

/// However the bytes are cut up, no message is lost.
static void fuzzProtocol(StringRef Text) {
  auto MessagesIn = [&](size_t PieceSize) {
    MessageReader Reader;
    json::Array Messages;
    for (size_t At = 0; At < Text.size(); At += PieceSize) {
      Reader.append(Text.substr(At, PieceSize));
      while (auto Next = Reader.take())
        if (auto Message = expectedToOptional(std::move(*Next)))
          Messages.push_back(std::move(*Message));
    }
    return framed(std::move(Messages));
  };
  require(MessagesIn(7) == MessagesIn(Text.size()));
}

static std::string fileWith(StringRef Text) {
  static const int File = memfd_create("input", 0);
  require(ftruncate(File, 0) == 0 &&
          pwrite(File, Text.data(), Text.size(), 0) >= 0);
  return formatv("/proc/self/fd/{0}", File);
}

static void fuzzSettings(StringRef Text) {
  std::string Path = fileWith(Text);
  consumeError(Configuration::load(Path).takeError());
  consumeError(Baseline::load(Path).takeError());
  for (Side Wanted : {Side::Kernels, Side::Host})
    consumeError(loadCompileCommands(Path, Wanted).takeError());
}

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Bytes, size_t Size) {
  static const StringMap<void (*)(StringRef)> Parsers = {
      {"log", fuzzLog},
      {"facts", fuzzFacts},
      {"comments", fuzzComments},
      {"strings", fuzzStrings},
      {"profile", fuzzProfile},
      {"recording", fuzzRecording},
      {"journal", [](StringRef Text) { Journal::parse(Text); }},
      {"protocol", fuzzProtocol},
      {"settings", fuzzSettings}};
  static const auto Chosen = Parsers.lookup(getenv("CLCHECK_FUZZ"));
  // LLVM would unload Z3 at exit, and its globals would then look like leaks.
  static const void *Z3 =
      dlopen(Solver::libraryPath().c_str(), RTLD_LAZY | RTLD_NODELETE);
  require(Chosen && Z3);
  Chosen({reinterpret_cast<const char *>(Bytes), Size});
  return 0;
}

#include "Output/RecordedRuns.h"
#include "Device/Status.h"
#include "Output/Json.h"
#include "Output/Table.h"
#include "Support/Text.h"
#include <csignal>

using namespace llvm;

namespace clcheck {

std::string endingOf(const RecordedRun &Run) {
  constexpr int SignalBase = 128;
  std::string Text = formatv("exited with status {0}", Run.ExitStatus);
  if (Run.ExitStatus > SignalBase && Run.ExitStatus < SignalBase + SIGRTMIN)
    Text += formatv(" ({0})", strsignal(Run.ExitStatus - SignalBase));
  return Text;
}

static void printTimes(ArrayRef<KernelTime> Times, raw_ostream &OS) {
  auto Milliseconds = [](uint64_t Nanoseconds) {
    return formatv("{0:F3}", static_cast<double>(Nanoseconds) / 1e6).str();
  };
  std::vector<TableRow> Rows;
  for (const KernelTime &Next : Times)
    Rows.push_back({Next.Kernel, std::to_string(Next.Launches),
                    Milliseconds(Next.Total),
                    Milliseconds(Next.Total / Next.Launches),
                    Milliseconds(Next.Shortest), Milliseconds(Next.Longest)});
  printTable(
      {"kernel", "launches", "total ms", "mean ms", "least ms", "most ms"},
      Rows, 1, OS);
}

void printRuns(const Report &Outcome, raw_ostream &OS) {
  for (const RecordedRun &Run : Outcome.Runs) {
    for (const FailedCall &Call : Run.Failures)
      OS << "failed call: " << printable(Call.Function) << " returned "
         << statusName(Call.Status)
         << (Call.Count > 1 ? ", " + counted(Call.Count, "time") : "") << '\n';
    printTimes(Run.Times, OS);
    if (Run.Opaque)
      OS << "not checked: " << counted(Run.Opaque, "program")
         << " that the driver got as a binary or in parts. If the application "
            "keeps a "
            "cache of binaries, turn that off; for pyopencl, set "
            "PYOPENCL_NO_CACHE=1\n";
    OS << "the application " << endingOf(Run) << '\n';
  }
}

json::Value describeRun(const RecordedRun &Run) {
  json::Array Failures, Times;
  for (const FailedCall &Call : Run.Failures) {
    const Status *Known = findStatus(std::to_string(Call.Status));
    Failures.push_back(json::Object{
        {"function", jsonText(Call.Function)},
        {"status", Known ? Known->Name.str() : statusName(Call.Status)},
        {"count", Call.Count}});
  }
  for (const KernelTime &Next : Run.Times)
    Times.push_back(json::Object{{"kernel", jsonText(Next.Kernel)},
                                 {"launches", Next.Launches},
                                 {"total_ns", Next.Total},
                                 {"least_ns", Next.Shortest},
                                 {"most_ns", Next.Longest}});
  return json::Object{{"exit_status", Run.ExitStatus},
                      {"programs_without_source", Run.Opaque},
                      {"failed_calls", std::move(Failures)},
                      {"times", std::move(Times)}};
}

} // namespace clcheck

#include "Output/RecordedRuns.h"
#include "Device/Status.h"
#include "Output/Table.h"
#include "Support/Json.h"
#include "Support/Process.h"
#include "Support/Text.h"

using namespace llvm;

namespace clcheck {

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
    OS << "the application " << describeShellStatus(Run.ExitStatus) << '\n';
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

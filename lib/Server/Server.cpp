#include "Server/Server.h"
#include "Device/BuildPool.h"
#include "Server/Document.h"
#include "Server/Messages.h"
#include "Server/Positions.h"
#include "Server/Transport.h"
#include "Support/Json.h"
#include "Support/Limits.h"
#include "Support/Process.h"
#include "Support/Wire.h"
#include "llvm/ADT/StringSwitch.h"
#include <list>

using namespace llvm;

namespace clcheck {

namespace {

using lsp::ErrorCode;

/// One thread waits for the client and for the jobs.
class Server {
public:
  Server(Snapshot Given, StringRef Version, int Output)
      : Given(std::move(Given)), Version(Version),
        Output(Output, /*shouldClose=*/true) {}

  bool run();

private:
  enum class Stage : uint8_t { New, Running, ShutDown, Gone };

  /// A request that is not answered yet.
  struct Request {
    json::Value Id;
    std::string Uri;
    /// Code actions have none while they wait for the document's check.
    std::unique_ptr<ChildProcess> Job;
    json::Object Parameters;
    bool WantsActions = false;
  };

  void send(json::Object Message);
  void reply(json::Value Id, json::Value Result) {
    send(json::Object{{"id", std::move(Id)}, {"result", std::move(Result)}});
  }
  void refuse(json::Value Id, ErrorCode Code, const Twine &Why);
  void refuseWhere(function_ref<bool(const Request &)> Applies, ErrorCode Code,
                   StringRef Why);
  void publish(const Document &About, json::Value Diagnostics);

  void readInput();
  void handle(json::Value Message);
  void handleRequest(StringRef Method, const json::Value &Id,
                     json::Object Parameters);
  void applyEdit(const json::Value &Id, const json::Object &Command);
  void handleNotification(StringRef Method, const json::Object &Parameters);
  void changed(const Document &Changed, bool WantsBuild);
  /// Ends its checks, and forgets it once they are wound up.
  Document &retire(const std::string &Uri);
  void close(const std::string &Uri);
  void startChecks();
  void advance();
  bool advance(Request &Pending);
  /// False if it has to refuse the request.
  bool startJob(Request &Pending, Answerer Ask, size_t Offset);
  Snapshot snapshot() const;
  SmallVector<ChildProcess *> children();

  Snapshot Given;
  StringRef Version;
  raw_fd_ostream Output;
  MessageReader Input;
  Stage Reached = Stage::New;
  bool WasShutDown = false;
  /// Of the server's own requests.
  int64_t LastId = 0;
  std::map<std::string, std::unique_ptr<Document>> Documents;
  /// Until their builds are wound up.
  std::vector<std::unique_ptr<Document>> Closed;
  std::list<Request> Requests;
  std::chrono::steady_clock::time_point NextLookAtDisk;
};

} // namespace

void Server::send(json::Object Message) {
  Message["jsonrpc"] = "2.0";
  Output << framed(std::move(Message));
  Output.flush();
  if (Output.has_error())
    Reached = Stage::Gone;
  Output.clear_error();
}

void Server::refuse(json::Value Id, ErrorCode Code, const Twine &Why) {
  send(json::Object{{"id", std::move(Id)},
                    {"error", json::Object{{"code", static_cast<int>(Code)},
                                           {"message", jsonText(Why.str())}}}});
}

void Server::refuseWhere(function_ref<bool(const Request &)> Applies,
                         ErrorCode Code, StringRef Why) {
  Requests.remove_if([&](const Request &Pending) {
    if (Applies(Pending))
      refuse(Pending.Id, Code, Why);
    return Applies(Pending);
  });
}

void Server::publish(const Document &About, json::Value Diagnostics) {
  json::Object Parameters{{"uri", About.uri()},
                          {"diagnostics", std::move(Diagnostics)}};
  if (About.version().getAsInteger())
    Parameters["version"] = About.version();
  send(json::Object{{"method", "textDocument/publishDiagnostics"},
                    {"params", std::move(Parameters)}});
}

Snapshot Server::snapshot() const {
  Snapshot Now = Given;
  auto Unsaved = std::make_shared<TextByFile>();
  for (const auto &[Uri, Open] : Documents) {
    Now.Uris[Open->identity()] = Uri;
    if (Open->isUnsaved())
      (*Unsaved)[Open->identity()] = Open->text().text();
  }
  if (!Unsaved->empty())
    Now.Unsaved = Unsaved;
  return Now;
}

void Server::applyEdit(const json::Value &Id, const json::Object &Command) {
  const json::Array *Edits = Command.getArray("arguments");
  if (Command.getString("command") != ApplyEditCommand || !Edits ||
      Edits->size() != 1)
    return refuse(Id, ErrorCode::InvalidParams, "unknown command");
  send(json::Object{{"id", ++LastId},
                    {"method", "workspace/applyEdit"},
                    {"params", json::Object{{"edit", Edits->front()}}}});
  reply(Id, nullptr);
}

bool Server::startJob(Request &Pending, Answerer Ask, size_t Offset) {
  constexpr std::chrono::seconds TimeLimit{30};
  const Document &About = *Documents.at(Pending.Uri);
  auto Work = [&](int Socket) {
    limitResources();
    wire::send(Socket, formatv("{0}", answer(Ask, About.file(), About.text(),
                                             Offset, snapshot())));
  };
  if (Error Failed = ChildProcess::start(Work).moveInto(Pending.Job)) {
    refuse(Pending.Id, ErrorCode::RequestFailed, toString(std::move(Failed)));
    return false;
  }
  Pending.Job->expectMessageWithin(TimeLimit);
  return true;
}

void Server::handleRequest(StringRef Method, const json::Value &Id,
                           json::Object Parameters) {
  if (Reached == Stage::New && Method != "initialize")
    return refuse(Id, ErrorCode::ServerNotInitialized,
                  "'initialize' must come first");
  if (Reached == Stage::ShutDown ||
      (Reached == Stage::Running && Method == "initialize"))
    return refuse(Id, ErrorCode::InvalidRequest,
                  "it is too late for '" + Method + "'");
  if (Method == "initialize") {
    Reached = Stage::Running;
    Given.Editor = Client(fieldOf(Parameters, "capabilities"));
    return reply(
        Id, json::Object{{"capabilities", capabilities(Given.Editor)},
                         {"serverInfo", json::Object{{"name", "clcheck"},
                                                     {"version", Version}}}});
  }
  if (Method == "shutdown") {
    refuseWhere([](const Request &) { return true; },
                ErrorCode::RequestCancelled, "shutting down");
    Reached = Stage::ShutDown;
    WasShutDown = true;
    return reply(Id, nullptr);
  }
  if (Method == "workspace/executeCommand")
    return applyEdit(Id, Parameters);
  auto Ask = StringSwitch<Answerer>(Method)
                 .Case("textDocument/completion", completionAt)
                 .Case("textDocument/signatureHelp", signatureHelpAt)
                 .Case("textDocument/hover", hoverAt)
                 .Case("textDocument/definition", definitionAt)
                 .Case("textDocument/documentSymbol", symbolsIn)
                 .Default(nullptr);
  if (!Ask && Method != "textDocument/codeAction")
    return refuse(Id, ErrorCode::MethodNotFound,
                  "unknown method '" + Method + "'");
  auto Open = Documents.find(uriIn(Parameters));
  if (Open == Documents.end())
    return refuse(Id, ErrorCode::InvalidParams, "the document is not open");
  const Document &About = *Open->second;
  Request Pending{.Id = Id, .Uri = About.uri(), .WantsActions = !Ask};
  if (Ask) {
    std::optional<size_t> Offset =
        offsetOf(About.text(), Parameters.get("position"));
    if (!Offset && Ask != symbolsIn)
      return refuse(Id, ErrorCode::InvalidParams,
                    "the position is missing or malformed");
    if (!startJob(Pending, Ask, Offset.value_or(0)))
      return;
  }
  Pending.Parameters = std::move(Parameters);
  Requests.push_back(std::move(Pending));
}

void Server::changed(const Document &Changed, bool WantsBuild) {
  // One whose first check is running may turn out to depend on it.
  for (auto &[Uri, Open] : Documents)
    if (Open->dependsOn(Changed.identity()))
      Open->invalidate(WantsBuild);
    else if (Open->isNew())
      Open->invalidate(/*WantsBuild=*/true);
}

Document &Server::retire(const std::string &Uri) {
  Document &Gone = *Closed.emplace_back(std::move(Documents.at(Uri)));
  Documents.erase(Gone.uri());
  Gone.invalidate(/*WantsBuild=*/false);
  return Gone;
}

void Server::close(const std::string &Uri) {
  if (!Documents.contains(Uri))
    return;
  Document &Gone = retire(Uri);
  publish(Gone, json::Array());
  refuseWhere([&](const Request &Pending) { return Pending.Uri == Gone.uri(); },
              ErrorCode::ContentModified, "the document was closed");
  if (Gone.isUnsaved())
    changed(Gone, /*WantsBuild=*/false);
}

void Server::handleNotification(StringRef Method,
                                const json::Object &Parameters) {
  if (Method == "exit")
    Reached = Stage::Gone;
  if (Reached != Stage::Running)
    return;
  const json::Object &Named = fieldOf(Parameters, "textDocument");
  json::Value Number = Named.get("version") ? *Named.get("version") : nullptr;
  std::string Uri = uriIn(Parameters);
  auto Open = Documents.find(Uri);
  if (Method == "$/cancelRequest" && Parameters.get("id")) {
    refuseWhere(
        [&](const Request &Pending) {
          return Pending.Id == *Parameters.get("id");
        },
        ErrorCode::RequestCancelled, "cancelled");
  } else if (Method == "workspace/didChangeWatchedFiles") {
    NextLookAtDisk = {};
  } else if (Method == "textDocument/didOpen" && !Uri.empty() &&
             Named.getString("text")) {
    close(Uri);
    Document &Opened = *(Documents[Uri] = std::make_unique<Document>(
                             Uri, *Named.getString("text"), Number));
    if (Opened.isUnsaved())
      changed(Opened, /*WantsBuild=*/false);
    Opened.invalidate(/*WantsBuild=*/true);
  } else if (Open == Documents.end()) {
    return;
  } else if (Method == "textDocument/didChange" &&
             Parameters.getArray("contentChanges")) {
    Open->second->replace(
        textAfter(*Parameters.getArray("contentChanges"), Open->second->text()),
        Number);
    // A completion still fits the word that is being typed.
    refuseWhere(
        [&](const Request &Pending) {
          return Pending.Uri == Uri && Pending.WantsActions;
        },
        ErrorCode::ContentModified, "the document has changed");
    changed(*Open->second, /*WantsBuild=*/false);
  } else if (Method == "textDocument/didSave") {
    Open->second->compareWithDisk();
    changed(*Open->second, /*WantsBuild=*/true);
  } else if (Method == "textDocument/didClose") {
    close(Uri);
  }
}

void Server::handle(json::Value Message) {
  json::Object *Fields = Message.getAsObject();
  const json::Value *Id = Fields ? Fields->get("id") : nullptr;
  std::optional<StringRef> Method =
      Fields ? Fields->getString("method") : std::nullopt;
  if (!Method) {
    // A response needs none.
    if (!Fields || !(Fields->get("result") || Fields->get("error")))
      refuse(Id ? *Id : nullptr, ErrorCode::InvalidRequest,
             "the message names no method");
    return;
  }
  if (Id)
    handleRequest(*Method, *Id, fieldOf(*Fields, "params"));
  else
    handleNotification(*Method, fieldOf(*Fields, "params"));
}

void Server::readInput() {
  while (Reached != Stage::Gone) {
    std::optional<std::string> Bytes = pollStandardInput();
    if (!Bytes)
      Reached = Stage::Gone;
    if (!Bytes || Bytes->empty())
      return;
    Input.append(*Bytes);
    while (Reached != Stage::Gone) {
      std::optional<Expected<json::Value>> Message = Input.take();
      if (!Message)
        break;
      if (*Message)
        handle(std::move(**Message));
      else
        refuse(nullptr, ErrorCode::ParseError, toString(Message->takeError()));
    }
  }
}

/// True once it is answered.
bool Server::advance(Request &Pending) {
  const Document &About = *Documents.at(Pending.Uri);
  auto ReplyWithActions = [&](json::Array More) {
    More.insert(More.begin(), About.actions().begin(), About.actions().end());
    reply(Pending.Id, actionsIn(More, Pending.Parameters, Given.Editor));
  };
  if (!Pending.Job) {
    if (!About.isCurrent())
      return false;
    // A contract takes proofs, so it is sought only on a kernel's own line.
    const json::Object &Range = fieldOf(Pending.Parameters, "range");
    if (std::optional<size_t> Offset =
            offsetOf(About.text(), Range.get("start"));
        Offset &&
        About.hasKernelOn(
            fieldOf(Range, "start").getInteger("line").value_or(0) + 1))
      return !startJob(Pending, contractActionsAt, *Offset);
    ReplyWithActions({});
    return true;
  }
  std::optional<std::string> Message = Pending.Job->takeMessage();
  if (!Message && Pending.Job->howItEnded().empty())
    return false;
  std::optional<json::Value> Result =
      expectedToOptional(json::parse(Message.value_or("")));
  if (Pending.WantsActions)
    ReplyWithActions(Result && Result->getAsArray() ? *Result->getAsArray()
                                                    : json::Array());
  else if (Result)
    reply(Pending.Id, std::move(*Result));
  else
    refuse(Pending.Id, ErrorCode::RequestFailed,
           "Clang " +
               (Message ? "ran out of memory" : Pending.Job->howItEnded()));
  return true;
}

/// Lints and builds each get what -j allows, so that no slow driver holds up
/// lint.
void Server::startChecks() {
  size_t Lints = 0;
  size_t Builds = 0;
  for (const auto &[Uri, Open] : Documents) {
    Lints += Open->isLinting();
    Builds += Open->runningBuilds();
  }
  for (const std::unique_ptr<Document> &Gone : Closed)
    Builds += Gone->runningBuilds();
  for (auto &[Uri, Open] : Documents) {
    if (Open->needsLint() && Lints++ < Given.Running.Jobs)
      Open->startLint(snapshot());
    if (Open->needsBuild() &&
        Builds++ < std::min(Given.Running.Jobs, MostDrivers))
      Open->startBuild(snapshot());
  }
}

void Server::advance() {
  // Not every editor can watch files, so the server looks itself.
  bool LooksAtDisk = std::chrono::steady_clock::now() >= NextLookAtDisk;
  if (LooksAtDisk)
    NextLookAtDisk = std::chrono::steady_clock::now() + std::chrono::seconds(1);
  for (auto &[Uri, Open] : Documents) {
    if (LooksAtDisk && Open->hasStaleInputs())
      Open->invalidate(/*WantsBuild=*/!Open->isUnsaved());
    if (std::optional<json::Value> Diagnostics = Open->collect())
      publish(*Open, std::move(*Diagnostics));
  }
  startChecks();
  Requests.remove_if([&](Request &Pending) { return advance(Pending); });
}

SmallVector<ChildProcess *> Server::children() {
  erase_if(Closed, [](const std::unique_ptr<Document> &Gone) {
    return Gone->children().empty();
  });
  SmallVector<ChildProcess *> Running;
  for (auto &[Uri, Open] : Documents)
    append_range(Running, Open->children());
  for (const std::unique_ptr<Document> &Gone : Closed)
    append_range(Running, Gone->children());
  for (const Request &Pending : Requests)
    if (Pending.Job)
      Running.push_back(Pending.Job.get());
  return Running;
}

bool Server::run() {
  DeferredInterrupts Interrupts;
  while (Reached != Stage::Gone &&
         ChildProcess::waitForAny(children(), /*OrInput=*/true)) {
    // Edits come first, so that no result for an older text gets out.
    readInput();
    if (Reached == Stage::Running)
      advance();
    while (Reached == Stage::ShutDown && !Documents.empty())
      retire(Documents.begin()->first);
  }
  Requests.clear();
  while (!Documents.empty())
    retire(Documents.begin()->first);
  while (!children().empty())
    ChildProcess::waitForAny(children());
  return WasShutDown;
}

bool serve(Snapshot Given, StringRef Version) {
  // Whatever a library prints must not end up among the messages.
  return Server(std::move(Given), Version, detachStandardOutput()).run();
}

} // namespace clcheck

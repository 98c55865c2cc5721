#include "Frontend/RecordingFiles.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Hands Clang the very bytes that were hashed.
class LoadedFile final : public vfs::File {
public:
  LoadedFile(vfs::Status State, std::unique_ptr<MemoryBuffer> Contents)
      : State(std::move(State)), Contents(std::move(Contents)) {}

  ErrorOr<vfs::Status> status() override { return State; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Contents->getBuffer(), Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status State;
  std::unique_ptr<MemoryBuffer> Contents;
};

} // namespace

ErrorOr<vfs::Status> RecordingFiles::status(const Twine &Path) {
  if (unsavedText(Unsaved, Path.str()))
    return (*openFileForRead(Path))->status();
  ErrorOr<vfs::Status> State = ProxyFileSystem::status(Path);
  if (!State || State->isDirectory())
    Seen[Path.str()] = {Path.str(), State ? Dependency::Kind::Folder
                                          : Dependency::Kind::Missing};
  else if (State->isRegularFile() && !Seen.contains(Path.str()))
    (void)openFileForRead(Path);
  return State;
}

ErrorOr<std::unique_ptr<vfs::File>>
RecordingFiles::openFileForRead(const Twine &Path) {
  Dependency &Noted = Seen[Path.str()] = {Path.str()};
  if (const std::string *Text = unsavedText(Unsaved, Noted.Path)) {
    Noted = Dependency::ofFile(Path.str(), *Text);
    // One identity under all of its names, for the sake of #pragma once.
    vfs::Status State(Path, {0, reinterpret_cast<uintptr_t>(Text)}, {}, 0, 0,
                      Text->size(), sys::fs::file_type::regular_file,
                      sys::fs::all_read);
    return std::make_unique<LoadedFile>(State,
                                        MemoryBuffer::getMemBuffer(*Text));
  }
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  ErrorOr<vfs::Status> State = Opened ? (*Opened)->status() : Opened.getError();
  if (!State)
    return State.getError();
  Noted.Is =
      State->isDirectory() ? Dependency::Kind::Folder : Dependency::Kind::File;
  if (!State->isRegularFile())
    return Opened;
  auto Contents =
      (*Opened)->getBuffer(Path, -1, /*RequiresNullTerminator=*/false,
                           /*IsVolatile=*/true);
  if (!Contents)
    return Contents.getError();
  Noted = Dependency::ofFile(Path.str(), (*Contents)->getBuffer());
  vfs::Status Sized =
      vfs::Status::copyWithNewSize(*State, (*Contents)->getBufferSize());
  return std::make_unique<LoadedFile>(Sized, std::move(*Contents));
}

std::vector<Dependency> RecordingFiles::dependencies() const {
  auto All = make_second_range(Seen);
  return {All.begin(), All.end()};
}

} // namespace clcheck

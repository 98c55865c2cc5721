#include "Frontend/TrackedFiles.h"
#include "Support/Limits.h"
#include "Support/Paths.h"

using namespace llvm;

namespace clcheck {

namespace {

/// Hands Clang the text of the very bytes that were hashed.
class LoadedFile final : public vfs::File {
public:
  LoadedFile(const vfs::Status &State, std::string Text)
      : State(vfs::Status::copyWithNewSize(State, Text.size())),
        Text(std::move(Text)) {}

  ErrorOr<vfs::Status> status() override { return State; }
  ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &Name, int64_t,
                                                   bool, bool) override {
    return MemoryBuffer::getMemBufferCopy(Text, Name);
  }
  std::error_code close() override { return {}; }

private:
  vfs::Status State;
  std::string Text;
};

} // namespace

std::string TrackedFiles::placeOf(const Twine &Asked) const {
  if (Source.HeaderRoot.empty())
    return Asked.str();
  std::string Path = normalPath(Asked.str());
  bool IsRecorded = Path == Source.Options.Folder ||
                    !pathBelow(Path, Source.Options.Folder).empty();
  return IsRecorded ? Asked.str() : Source.HeaderRoot + Path;
}

ErrorOr<vfs::Status> TrackedFiles::status(const Twine &Asked) {
  std::string Path = placeOf(Asked);
  if (unsavedText(Source.Unsaved, Path))
    return (*openFileForRead(Asked))->status();
  ErrorOr<vfs::Status> State = ProxyFileSystem::status(Path);
  if (!State || State->isDirectory())
    Seen[Path] = {Path,
                  State ? Dependency::Kind::Folder : Dependency::Kind::Missing};
  // Decoding may change the size.
  else if (State->isRegularFile())
    if (auto Opened = openFileForRead(Asked))
      return (*Opened)->status();
  return State;
}

ErrorOr<std::unique_ptr<vfs::File>>
TrackedFiles::openFileForRead(const Twine &Asked) {
  std::string Path = placeOf(Asked);
  Dependency &Noted = Seen[Path] = {Path};
  if (const std::string *Text = unsavedText(Source.Unsaved, Path)) {
    Noted = Dependency::ofFile(Path, *Text);
    // One identity under all of its names, for the sake of #pragma once.
    vfs::Status State(Path, {0, reinterpret_cast<uintptr_t>(Text)}, {}, 0, 0,
                      Text->size(), sys::fs::file_type::regular_file,
                      sys::fs::all_read);
    return std::make_unique<LoadedFile>(State, Decode(*Text));
  }
  auto Opened = ProxyFileSystem::openFileForRead(Path);
  ErrorOr<vfs::Status> State = Opened ? (*Opened)->status() : Opened.getError();
  if (!State)
    return State.getError();
  Noted.Is =
      State->isDirectory() ? Dependency::Kind::Folder : Dependency::Kind::File;
  if (!State->isRegularFile())
    return Opened;
  if (State->getSize() > MostFileBytes)
    exceed(Limit::HeaderSize);
  auto Contents =
      (*Opened)->getBuffer(Path, -1, /*RequiresNullTerminator=*/false,
                           /*IsVolatile=*/true);
  if (!Contents)
    return Contents.getError();
  Noted = Dependency::ofFile(Path, (*Contents)->getBuffer());
  // Clang then names the file by where it lies.
  State->ExposesExternalVFSPath = Path != Asked.str();
  return std::make_unique<LoadedFile>(*State, Decode((*Contents)->getBuffer()));
}

std::vector<Dependency> TrackedFiles::dependencies() const {
  auto All = make_second_range(Seen);
  return {All.begin(), All.end()};
}

} // namespace clcheck

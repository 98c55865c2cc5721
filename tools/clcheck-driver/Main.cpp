// The only program that loads an OpenCL driver. clcheck starts it; see
// Device/Protocol.h.

#include "Build.h"
#include "Support/Wire.h"
#include <cstdio>
#include <fcntl.h>
#include <unistd.h>

using namespace clcheck;

static std::optional<BuildRequest> nextRequest(std::string &Received) {
  while (true) {
    if (std::optional<std::string> Message = wire::takeMessage(Received))
      return wire::decode<BuildRequest>(*Message);
    char Buffer[1 << 12];
    ssize_t Size = read(DriverSocket, Buffer, sizeof Buffer);
    if (Size > 0)
      Received.append(Buffer, Size);
    else if (Size == 0 || errno != EINTR)
      return std::nullopt;
  }
}

static void answer(std::string Message) {
  // What the driver printed belongs to this answer.
  std::fflush(nullptr);
  wire::send(DriverSocket, std::move(Message));
}

int main(int ArgumentCount, char **Arguments) {
  // A linker that the driver starts must not keep the socket open.
  if (ArgumentCount != 2 || fcntl(DriverSocket, F_SETFD, FD_CLOEXEC) != 0) {
    std::fputs("clcheck-driver is started by clcheck; run that instead\n",
               stderr);
    return 2;
  }
  Api OpenCL;
  std::vector<DeviceHandle> Handles;
  Inventory Found = takeInventory(OpenCL, Handles);
  // Only now, since the loader's variables may hold relative paths.
  if (chdir(Arguments[1]) != 0) {
    std::perror(Arguments[1]);
    return 2;
  }
  answer(wire::encode(std::move(Found)));

  std::string Received;
  while (std::optional<BuildRequest> Request = nextRequest(Received)) {
    if (Request->Device >= Handles.size())
      break;
    answer(wire::encode(build(OpenCL, Handles[Request->Device], *Request)));
  }
  // Several drivers crash in their destructors.
  _exit(0);
}

#ifndef CLCHECK_SUPPORT_WIRE_H
#define CLCHECK_SUPPORT_WIRE_H

// Messages between clcheck's own processes. Paths and build logs are arbitrary
// bytes, which JSON cannot carry, and clcheck-driver links no LLVM. A struct
// takes part by returning std::tie of its members from fields().

#include <cerrno>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <sys/socket.h>
#include <tuple>
#include <type_traits>
#include <utility>

namespace clcheck::wire {

template <typename T> void write(std::string &Out, T &Value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    Out.append(reinterpret_cast<const char *>(&Value), sizeof Value);
  } else if constexpr (requires { Value.fields(); }) {
    std::apply([&](auto &...Field) { (write(Out, Field), ...); },
               Value.fields());
  } else {
    uint64_t Size = Value.size();
    write(Out, Size);
    if constexpr (std::is_same_v<T, std::string>)
      Out += Value;
    else
      for (auto &Element : Value)
        write(Out, Element);
  }
}

template <typename T> bool read(std::string_view &In, T &Value) {
  if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
    if (In.size() < sizeof Value)
      return false;
    In.copy(reinterpret_cast<char *>(&Value), sizeof Value);
    In.remove_prefix(sizeof Value);
    return true;
  } else if constexpr (requires { Value.fields(); }) {
    return std::apply([&](auto &...Field) { return (read(In, Field) && ...); },
                      Value.fields());
  } else {
    uint64_t Size = 0;
    if (!read(In, Size) || Size > In.size())
      return false;
    if constexpr (std::is_same_v<T, std::string>) {
      Value = In.substr(0, Size);
      In.remove_prefix(Size);
    } else {
      Value.clear();
      while (Size--)
        if (!read(In, Value.emplace_back()))
          return false;
    }
    return true;
  }
}

template <typename T> std::string encode(T Value) {
  std::string Out;
  write(Out, Value);
  return Out;
}

/// Empty if the bytes are damaged.
template <typename T> std::optional<T> decode(std::string_view Bytes) {
  T Value{};
  if (!read(Bytes, Value) || !Bytes.empty())
    return std::nullopt;
  return Value;
}

/// Sends one length-prefixed message. False if the other end is gone.
inline bool send(int Socket, std::string Message) {
  std::string Frame = encode(std::move(Message));
  for (std::string_view Rest = Frame; !Rest.empty();) {
    ssize_t Sent = ::send(Socket, Rest.data(), Rest.size(), MSG_NOSIGNAL);
    if (Sent < 0 && errno != EINTR)
      return false;
    Rest.remove_prefix(Sent < 0 ? 0 : Sent);
  }
  return true;
}

/// Removes the first message from Received, if all of it has arrived.
inline std::optional<std::string> takeMessage(std::string &Received) {
  std::string_view Rest = Received;
  std::string Message;
  if (!read(Rest, Message))
    return std::nullopt;
  Received.erase(0, Received.size() - Rest.size());
  return Message;
}

} // namespace clcheck::wire

#endif

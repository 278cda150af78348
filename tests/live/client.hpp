#pragma once

#include <arpa/inet.h>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <wits/core.hpp>

namespace wits::test {

struct Reply {
  int status = 0;  ///< 0 if the server hung up without a word
  std::string body;

  [[nodiscard]] Value json() const {
    const Result<Value> parsed = parse_json(body);
    return parsed ? *parsed : Value{};
  }
};

/// One connection to a port of 127.0.0.1.
class Connection {
 public:
  explicit Connection(std::uint16_t port) {
    sockaddr_in server{};
    server.sin_family = AF_INET;
    server.sin_port = htons(port);
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    is_open_ = connect(socket_, reinterpret_cast<const sockaddr*>(&server), sizeof(server)) == 0;
  }
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection() { close(socket_); }

  [[nodiscard]] bool is_open() const { return is_open_; }
  void write(std::string_view bytes) const { (void)send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL); }

  /// Says that it has no more to send, and reads to the end.
  [[nodiscard]] Reply reply() const {
    shutdown(socket_, SHUT_WR);
    std::string all;
    std::array<char, 65536> block{};
    for (ssize_t size = 0; (size = recv(socket_, block.data(), block.size(), 0)) > 0;)
      all.append(block.data(), static_cast<std::size_t>(size));
    const std::size_t head_end = all.find("\r\n\r\n");
    constexpr std::string_view opening = "HTTP/1.1 ";
    if (head_end == std::string::npos || !all.starts_with(opening)) return {};
    return {std::stoi(all.substr(opening.size(), 3)), all.substr(head_end + 4)};
  }

 private:
  int socket_ = socket(AF_INET, SOCK_STREAM, 0);
  bool is_open_ = false;
};

/// Talks to the link at an address as its page does.
struct Client {
  explicit Client(const std::string& address)
      : port(static_cast<std::uint16_t>(std::stoi(address.substr(address.rfind(':') + 1)))),
        token(address.substr(address.find('=') + 1)),
        host("127.0.0.1:" + std::to_string(port)) {}

  /// A POST if there is a body.
  [[nodiscard]] std::string request(const std::string& path, const std::string& body = {}) const {
    return (body.empty() ? "GET " : "POST ") + path + "?token=" + token + " HTTP/1.1\r\nHost: " + host +
           "\r\n" + headers + "Content-Length: " + std::to_string(body.size()) + "\r\n\r\n" + body;
  }
  [[nodiscard]] Reply send_raw(std::string_view bytes) const {
    const Connection connection(port);
    connection.write(bytes);
    return connection.reply();
  }
  [[nodiscard]] Reply ask(const std::string& path, const std::string& body = {}) const {
    return send_raw(request(path, body));
  }
  [[nodiscard]] Reply command(const std::string& body) const { return ask("/command", body); }

  /// Attaches, the first time. Returns the game's status.
  Value poll() {
    const Value answer = ask("/poll", Value::object({{"page", page}}).to_json()).json();
    page = answer["page"];
    return answer["status"];
  }

  std::uint16_t port;
  std::string token;
  std::string host;
  std::string headers{};  ///< more of them, each with its line end
  Value page{};
};

}  // namespace wits::test

#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <wits/replay/detail/flight_loop.hpp>

struct mg_connection;
struct mg_context;

namespace wits::detail::live {

struct Request {
  bool is_post = false;  ///< or else a GET
  std::string_view path{};
  std::string_view body{};
};

struct Response {
  int status = 200;
  const char* type = "application/json";
  RecordingParts body{};
  const char* download_name = nullptr;

  static Response json(const Value& value) { return {.body = {share(value.to_json())}}; }
  static Response refusal(int status, std::string_view cause) {
    return {.status = status, .body = {share(Value::object({{"error", cause}}).to_json())}};
  }
};

/// Answers HTTP on loopback. A request reaches the handler only if it has the token, names this server as its
/// host, comes from no other site's page, and is small. It serves no files.
class Server {
 public:
  static constexpr std::size_t max_body_bytes = 16384;
  /// Called on the server's threads.
  using Handler = std::function<Response(const Request&)>;

  static Result<std::unique_ptr<Server>> start(std::uint16_t port, Handler handler);
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  /// Waits for the handlers to return.
  ~Server();

  /// With the token.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  explicit Server(Handler handler);

  [[nodiscard]] bool has_token(const char* query) const;
  [[nodiscard]] Response answer(mg_connection& connection) const;

  Handler handler_;
  std::string token_;
  std::string address_;
  mg_context* context_ = nullptr;
};

}  // namespace wits::detail::live

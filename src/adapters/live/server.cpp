#include "server.hpp"

#include <civetweb.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <utility>

namespace wits::detail::live {
namespace {

constexpr int forbidden = 403;

std::string random_token() {
  std::random_device source;
  std::uniform_int_distribution<std::uint64_t> bits;
  return to_hex(bits(source)) + to_hex(bits(source));
}

/// Empty if it is absent. A header that is given twice matches nothing.
std::string header_of(const mg_request_info& request, std::string_view name) {
  std::string value;
  for (int index = 0; index < request.num_headers; ++index) {
    const mg_header& header = request.http_headers[index];
    if (mg_strcasecmp(header.name, std::string(name).c_str()) == 0)
      value += concat(value.empty() ? "" : "\n", header.value);
  }
  return value;
}

void send(mg_connection& connection, const Response& response) {
  std::size_t size = 0;
  for (const Shared<const std::string>& part : response.body) size += part->size();
  const std::string head = concat(
      "HTTP/1.1 ", response.status, ' ', mg_get_response_code_text(&connection, response.status),
      "\r\nContent-Type: ", response.type, "\r\nContent-Length: ", size,
      response.download_name != nullptr
          ? concat("\r\nContent-Disposition: attachment; filename=", response.download_name)
          : "",
      "\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\nX-Content-Type-Options: nosniff"
      "\r\nContent-Security-Policy: frame-ancestors 'none'\r\nCross-Origin-Resource-Policy: same-origin"
      "\r\nConnection: close\r\n\r\n");
  if (mg_write(&connection, head.data(), head.size()) <= 0) return;
  for (const Shared<const std::string>& part : response.body) {
    if (std::cmp_not_equal(mg_write(&connection, part->data(), part->size()), part->size())) return;
  }
}

}  // namespace

Server::Server(Handler handler) : handler_(std::move(handler)), token_(random_token()) { mg_init_library(0); }

Server::~Server() {
  if (context_ != nullptr) mg_stop(context_);
  mg_exit_library();
}

Result<std::unique_ptr<Server>> Server::start(std::uint16_t port, Handler handler) {
  std::unique_ptr<Server> server(new Server(std::move(handler)));
  mg_callbacks callbacks{};
  callbacks.begin_request = [](mg_connection* connection) {
    const auto& self = *static_cast<const Server*>(mg_get_user_data(mg_get_context(connection)));
    const Response response = self.answer(*connection);
    send(*connection, response);
    return response.status;
  };
  const std::string listening = concat("127.0.0.1:", port);
  // clang-format off
  std::array options{
      "listening_ports", listening.c_str(),
      "num_threads", "24",
      "max_request_size", "16384",
      "request_timeout_ms", "5000",
      "enable_keep_alive", "no",
      "tcp_nodelay", "1",
      static_cast<const char*>(nullptr)};
  // clang-format on
  server->context_ = mg_start(&callbacks, server.get(), options.data());
  mg_server_port taken{};
  if (server->context_ == nullptr || mg_get_server_ports(server->context_, 1, &taken) != 1)
    return Error(ErrorCode::io, "port",
                 concat("cannot listen on ", listening, "; another program may have that port"));
  server->address_ = concat("http://127.0.0.1:", taken.port, "/?token=", server->token_);
  return server;
}

// It takes the same time wherever the two differ.
bool Server::has_token(const char* query) const {
  std::array<char, 64> given{};
  const std::string_view all = query != nullptr ? query : "";
  if (std::cmp_not_equal(mg_get_var(all.data(), all.size(), "token", given.data(), given.size()),
                         token_.size()))
    return false;
  unsigned difference = 0;
  for (std::size_t at = 0; at < token_.size(); ++at)
    difference |= static_cast<unsigned char>(given[at] ^ token_[at]);
  return difference == 0;
}

Response Server::answer(mg_connection& connection) const {
  const mg_request_info& request = *mg_get_request_info(&connection);
  mg_server_port taken{};
  mg_get_server_ports(mg_get_context(&connection), 1, &taken);
  // Another name that leads here is how a site gets round the browser's own checks.
  const std::string host = header_of(request, "Host");
  if (host != concat("127.0.0.1:", taken.port) && host != concat("localhost:", taken.port))
    return Response::refusal(forbidden, "the host is not this server");
  if (const std::string origin = header_of(request, "Origin"); !origin.empty() && origin != "http://" + host)
    return Response::refusal(forbidden, "the request comes from another site");
  if (!has_token(request.query_string))
    return Response::refusal(forbidden, "the token is wrong; open the address that the game gave, whole");

  const std::string_view method = request.request_method;
  if (method != "GET" && method != "POST") return Response::refusal(405, "the method must be GET or POST");
  std::string body;
  if (method == "POST") {
    if (request.content_length < 0 || !header_of(request, "Transfer-Encoding").empty())
      return Response::refusal(411, "a message must state its length");
    if (std::cmp_greater(request.content_length, max_body_bytes))
      return Response::refusal(413, concat("a message holds at most ", max_body_bytes, " bytes"));
    body.resize(static_cast<std::size_t>(request.content_length));
    if (!body.empty() && std::cmp_not_equal(mg_read(&connection, body.data(), body.size()), body.size()))
      return Response::refusal(400, "the message was cut short");
  }
  return handler_({method == "POST", request.local_uri != nullptr ? request.local_uri : "", body});
}

}  // namespace wits::detail::live

#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>

namespace snakeladder {

struct HttpRequest {
  std::string path;
  std::map<std::string, std::string> query;  // decoded
};

struct HttpResponse {
  unsigned status = 200;
  std::shared_ptr<const std::string> body;
  const char* type = "application/json";

  static HttpResponse error(unsigned status, const std::string& why);
};

struct HttpHandler {
  // Whether the answer takes long enough to be made on another thread.
  std::function<bool(const HttpRequest&)> is_slow;
  std::function<HttpResponse(const HttpRequest&)> answer;
};

// Answers GET and HEAD. One thread does all waiting, so a client that stalls holds up nobody.
class HttpServer {
 public:
  // Listens at once. Throws std::invalid_argument for a host that is no address, and
  // std::system_error if it cannot be had.
  HttpServer(const std::string& host, std::uint16_t port);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::string url() const;
  // Then only requests to a loopback name are answered, so no web page can reach it by a name of
  // its own.
  bool is_on_loopback() const;
  void run_until_interrupted(const HttpHandler& handler);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace snakeladder

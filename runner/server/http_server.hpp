#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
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

// A route throws this for a request that it cannot answer.
struct HttpRefusal : std::runtime_error {
  HttpRefusal(unsigned code, const std::string& why) : std::runtime_error(why), status(code) {}

  unsigned status;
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
  // std::system_error if it cannot listen there.
  HttpServer(const std::string& host, std::uint16_t port);
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  std::string url() const;
  // On loopback only requests to a loopback name are answered, so that no web page can reach the
  // server by a name of its own.
  bool is_on_loopback() const;
  void run_until_interrupted(const HttpHandler& handler);

 private:
  class Listener;
  std::unique_ptr<Listener> listener_;
};

}  // namespace snakeladder

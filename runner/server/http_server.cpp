#include "runner/server/http_server.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/span_body.hpp>
#include <boost/beast/http/write.hpp>
#include <charconv>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include "runner/base/clocks.hpp"
#include "runner/base/interrupts.hpp"
#include "runner/base/json.hpp"
#include "runner/base/strings.hpp"

namespace snakeladder {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using boost::system::error_code;
using Tcp = asio::ip::tcp;

constexpr std::size_t longest_header = 8192;
constexpr auto time_for_request = 5s;
constexpr auto time_for_response = 60s;
// This limits the sum of the answers that were made for single clients and are not yet fetched.
constexpr std::size_t most_unsent_bytes = std::size_t{256} << 20U;

std::string url_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view digits = text.substr(at + 1, 2);
    unsigned char byte = 0;
    const char* end = std::from_chars(digits.begin(), digits.end(), byte, 16).ptr;
    if (text[at] == '%' && end - digits.begin() == 2) {
      plain += static_cast<char>(byte);
      at += 2;
    } else {
      plain += text[at] == '+' ? ' ' : text[at];
    }
  }
  return plain;
}

HttpRequest parse_target(std::string_view target) {
  HttpRequest request{std::string(target.substr(0, target.find('?'))), {}};
  for (const std::string_view pair :
       split(target.substr(std::min(request.path.size() + 1, target.size())), '&')) {
    const std::string_view key = pair.substr(0, pair.find('='));
    request.query[url_decoded(key)] =
        url_decoded(pair.substr(std::min(key.size() + 1, pair.size())));
  }
  return request;
}

// Any port is accepted, since a tunnel may lead here.
bool names_loopback(std::string_view host) {
  const std::size_t colon = host.find(':', host.starts_with('[') ? host.find(']') : 0);
  if (colon != std::string_view::npos && !parse_integer(host.substr(colon + 1))) {
    return false;
  }
  host = host.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  }
  error_code no_address;
  return folded(host) == "localhost" ||
         (asio::ip::make_address(std::string(host), no_address).is_loopback() && !no_address);
}

// This is what the connections of one server have in common. Only the waiting thread changes it.
struct Service {
  const HttpHandler* handler = nullptr;
  bool is_on_loopback = false;
  std::size_t unsent_bytes = 0;
  asio::io_context context{1};
  asio::thread_pool workers{2};
};

// One connection. Its pending reads and writes own it, so it ends with the last of them.
class Client : public std::enable_shared_from_this<Client> {
 public:
  Client(Tcp::socket socket, Service& service) : socket_(std::move(socket)), service_(service) {}

  Clock::time_point deadline() const { return deadline_; }

  void drop() {
    error_code already_closed;
    socket_.close(already_closed);
  }

  void read_request() {
    deadline_ = Clock::now() + time_for_request;
    parser_.emplace();
    parser_->header_limit(longest_header);
    http::async_read_header(socket_, buffer_, *parser_,
                            Then([self = shared_from_this()](error_code error, std::size_t) {
                              self->take_request(error);
                            }));
  }

 private:
  // All handlers have this one type, which spares the compiler most of its work.
  using Then = std::function<void(error_code, std::size_t)>;

  std::optional<HttpResponse> refusal(error_code error) const {
    if (error) {
      const bool is_huge =
          error == http::error::header_limit || error == http::error::buffer_overflow;
      return is_huge ? HttpResponse::error(431, "the request is too large")
                     : HttpResponse::error(400, "this is not HTTP");
    }
    const auto& request = parser_->get();
    if (request.method() != http::verb::get && request.method() != http::verb::head) {
      return HttpResponse::error(405, "this server only reads");
    }
    if (!parser_->is_done()) {
      return HttpResponse::error(413, "a request has no body here");
    }
    const auto host = request[http::field::host];
    if (service_.is_on_loopback &&
        (request.count(http::field::host) != 1 || !names_loopback({host.data(), host.size()}))) {
      return HttpResponse::error(403, "ask for this server as localhost");
    }
    return std::nullopt;
  }

  void take_request(error_code error) {
    if (error == http::error::end_of_stream || !socket_.is_open()) {
      return;
    }
    deadline_ = Clock::now() + time_for_response;
    if (const std::optional<HttpResponse> refused = refusal(error)) {
      return send(*refused, false);
    }
    const auto target = parser_->get().target();
    const HttpRequest request = parse_target({target.data(), target.size()});
    if (!service_.handler->is_slow(request)) {
      return send(service_.handler->answer(request), parser_->keep_alive());
    }
    asio::post(service_.workers, [self = shared_from_this(), request]() mutable {
      const HttpResponse response = self->service_.handler->answer(request);
      asio::io_context& context = self->service_.context;
      asio::post(context, [self = std::move(self), response] { self->send_made(response); });
    });
  }

  // Sends an answer that was made for this client alone, and so takes memory until it is fetched.
  void send_made(const HttpResponse& response) {
    if (service_.unsent_bytes + response.body->size() > most_unsent_bytes) {
      return send(HttpResponse::error(503, "too much is waiting to be fetched"), false);
    }
    unsent_bytes_ = response.body->size();
    service_.unsent_bytes += unsent_bytes_;
    send(response, parser_->keep_alive());
  }

  void send(const HttpResponse& answer, bool keep_alive) {
    body_ = answer.body;
    response_ = {};
    response_.result(answer.status);
    response_.set(http::field::content_type, answer.type);
    response_.set(http::field::cache_control, "no-store");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.content_length(body_->size());
    response_.keep_alive(keep_alive);
    response_.body() = {body_->data(),
                        parser_->get().method() == http::verb::head ? 0 : body_->size()};
    http::async_write(socket_, response_,
                      Then([self = shared_from_this(), keep_alive](error_code error, std::size_t) {
                        self->service_.unsent_bytes -= std::exchange(self->unsent_bytes_, 0);
                        self->body_.reset();
                        if (!error && keep_alive) {
                          self->read_request();
                        } else if (!error) {
                          self->hang_up();
                        }
                      }));
  }

  // Closing with bytes unread would reset the connection, and lose the answer.
  void hang_up() {
    error_code gone;
    socket_.shutdown(Tcp::socket::shutdown_send, gone);
    deadline_ = Clock::now() + 1s;
    buffer_.clear();
    skip_input();
  }

  void skip_input() {
    socket_.async_read_some(buffer_.prepare(longest_header),
                            Then([self = shared_from_this()](error_code error, std::size_t) {
                              if (!error) {
                                self->skip_input();
                              }
                            }));
  }

  Tcp::socket socket_;
  Service& service_;
  Clock::time_point deadline_;
  boost::beast::flat_buffer buffer_{2 * longest_header};
  std::optional<http::request_parser<http::empty_body>> parser_;
  http::response<http::span_body<const char>> response_;
  std::shared_ptr<const std::string> body_;
  std::size_t unsent_bytes_ = 0;
};

}  // namespace

class HttpServer::Listener {
 public:
  Listener(const std::string& host, std::uint16_t port) {
    error_code error;
    const Tcp::endpoint endpoint(
        asio::ip::make_address(folded(host) == "localhost" ? "127.0.0.1" : host, error), port);
    if (error) {
      refuse("--host: \"{}\" is not an address such as 127.0.0.1, ::1 or 0.0.0.0", host);
    }
    try {
      acceptor_ = Tcp::acceptor(service_.context, endpoint);
    } catch (const boost::system::system_error& fault) {
      throw std::system_error(
          fault.code().value(), std::generic_category(),
          fmt::format("cannot listen on {}, port {} (--port 0 takes a free one)", host, port));
    }
    service_.is_on_loopback = endpoint.address().is_loopback();
    if (rlimit files{}; getrlimit(RLIMIT_NOFILE, &files) == 0) {
      most_clients_ = std::clamp<std::size_t>(files.rlim_cur / 2, 8, most_clients_);
    }
  }

  Tcp::endpoint endpoint() const { return acceptor_.local_endpoint(); }

  void run(const HttpHandler& handler) {
    service_.handler = &handler;
    accept();
    while (!interrupt_arrived()) {
      service_.context.run_for(200ms);
      service_.context.restart();
      drop_overdue();
      accept();
    }
    service_.workers.stop();
    service_.workers.join();
  }

 private:
  // After a failure, such as a lack of descriptors, nobody is accepted until run() calls this
  // again.
  void accept() {
    if (is_accepting_) {
      return;
    }
    is_accepting_ = true;
    acceptor_.async_accept([this](error_code error, Tcp::socket socket) {
      is_accepting_ = false;
      if (error) {
        return;
      }
      socket.set_option(Tcp::no_delay(true), error);
      make_room();
      const auto client = std::make_shared<Client>(std::move(socket), service_);
      clients_.push_back(client);
      client->read_request();
      accept();
    });
  }

  void drop_overdue(Clock::time_point time = Clock::now()) {
    std::erase_if(clients_, [&](const std::weak_ptr<Client>& known) {
      const std::shared_ptr<Client> client = known.lock();
      const bool is_over = !client || client->deadline() <= time;
      if (client && is_over) {
        client->drop();
      }
      return is_over;
    });
  }

  // The client that is nearest to its deadline gives way.
  void make_room() {
    if (clients_.size() >= most_clients_) {
      drop_overdue();
    }
    if (clients_.size() >= most_clients_) {
      Clock::time_point first = Clock::time_point::max();
      for (const std::weak_ptr<Client>& known : clients_) {
        first = std::min(first, known.lock()->deadline());
      }
      drop_overdue(first);
    }
  }

  Service service_;
  Tcp::acceptor acceptor_{service_.context};
  bool is_accepting_ = false;
  std::size_t most_clients_ = 1000;
  std::vector<std::weak_ptr<Client>> clients_;
};

HttpResponse HttpResponse::error(unsigned status, const std::string& why) {
  return {status, std::make_shared<std::string>(json_fields({{"error", json_string(why)}}))};
}

HttpServer::HttpServer(const std::string& host, std::uint16_t port)
    : listener_(std::make_unique<Listener>(host, port)) {}

HttpServer::~HttpServer() = default;

std::string HttpServer::url() const {
  const Tcp::endpoint endpoint = listener_->endpoint();
  const std::string host = endpoint.address().to_string();
  return fmt::format("http://{}:{}/", endpoint.address().is_v6() ? '[' + host + ']' : host,
                     endpoint.port());
}

bool HttpServer::is_on_loopback() const { return listener_->endpoint().address().is_loopback(); }

void HttpServer::run_until_interrupted(const HttpHandler& handler) { listener_->run(handler); }

}  // namespace snakeladder

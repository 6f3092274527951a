#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include <orrery/core/bytes.hpp>

struct ssl_st;
struct ssl_ctx_st;

namespace orrery::net {

/// One end of a TLS connection, as a filter of bytes. A failure throws `Code::unavailable`.
class Cipher {
 public:
  /// Adds what `wire` completes to `plain`.
  void decrypt(ByteView wire, Bytes& plain);
  /// Moves `plain` to `wire` if the handshake is over, and adds what TLS itself has to say.
  void encrypt(Bytes& plain, Bytes& wire);
  /// Adds only the latter. It is all that may be called after a failure.
  void take_output(Bytes& wire);
  /// Makes the next `encrypt` announce the end.
  void say_farewell();
  bool heard_farewell() const;

 private:
  friend class TlsContext;
  struct Free {
    void operator()(ssl_st* ssl) const;
  };

  Cipher(ssl_ctx_st* context, std::string pin);
  bool shake_hands();
  void check(int result) const;

  std::unique_ptr<ssl_st, Free> ssl_;
  std::string pin_;
  bool established_ = false;
};

/// What TLS connections share: a server's certificate, or whom a client trusts.
class TlsContext {
 public:
  /// Throws an `Error` that names the file at fault.
  static TlsContext serving(const std::filesystem::path& certificate, const std::filesystem::path& key);
  /// The authorities in a PEM file or, for an empty path, the system's.
  static TlsContext trusting(const std::filesystem::path& ca_file);

  /// The SHA-256 of a server's certificate, in hexadecimal.
  std::string fingerprint() const;
  Cipher accept() const;
  /// With a `pin` the server must have the certificate of that fingerprint, whatever its name and issuer.
  Cipher connect(const std::string& host, const std::string& pin = {}) const;

 private:
  TlsContext();
  std::shared_ptr<ssl_ctx_st> context_;
};

}  // namespace orrery::net

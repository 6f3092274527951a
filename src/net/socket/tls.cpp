#include "net/socket/tls.hpp"

#include <array>
#include <format>
#include <new>
#include <utility>

#include <openssl/err.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <orrery/core/error.hpp>

namespace orrery::net {
namespace {

/// The first cause in OpenSSL's queue, which it empties.
std::string take_cause() {
  const unsigned long code = ERR_get_error();
  ERR_clear_error();
  if (ERR_SYSTEM_ERROR(code)) return std::generic_category().message(ERR_GET_REASON(code));
  const char* const reason = ERR_reason_error_string(code);
  return reason != nullptr ? reason : "unknown cause";
}

Error bad_file(std::string_view what, const std::filesystem::path& path, std::string_view remedy) {
  return Error{Code::bad_data,
               std::format("cannot use '{}' as {}: {}. {}", path.string(), what, take_cause(), remedy)};
}

std::string fingerprint_of(const X509* certificate) {
  std::array<unsigned char, 32> digest{};
  if (certificate == nullptr || X509_digest(certificate, EVP_sha256(), digest.data(), nullptr) != 1)
    return {};
  std::string text;
  for (const unsigned char byte : digest) text += std::format("{:02x}", byte);
  return text;
}

}  // namespace

void Cipher::Free::operator()(ssl_st* ssl) const { SSL_free(ssl); }

Cipher::Cipher(ssl_ctx_st* context, std::string pin) : ssl_(SSL_new(context)), pin_(std::move(pin)) {
  if (!ssl_) throw std::bad_alloc{};
  SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
}

void Cipher::check(int result) const {
  const int error = SSL_get_error(ssl_.get(), result);
  if (error == SSL_ERROR_NONE || error == SSL_ERROR_WANT_READ || error == SSL_ERROR_ZERO_RETURN) return;
  const long verdict = SSL_get_verify_result(ssl_.get());
  const std::string cause = take_cause();
  throw Error{Code::unavailable,
              verdict != X509_V_OK && pin_.empty()
                  ? std::format("its certificate is not trusted: {}", X509_verify_cert_error_string(verdict))
                  : "TLS failed: " + cause};
}

bool Cipher::shake_hands() {
  ERR_clear_error();  // What other code left there would be taken for this connection's.
  if (established_) return true;
  const int result = SSL_do_handshake(ssl_.get());
  check(result);
  if (result != 1) return false;
  if (!pin_.empty() && fingerprint_of(SSL_get0_peer_certificate(ssl_.get())) != pin_) {
    throw Error{Code::unavailable, "its certificate is not the one that was expected"};
  }
  established_ = true;
  return true;
}

void Cipher::decrypt(ByteView wire, Bytes& plain) {
  BIO_write(SSL_get_rbio(ssl_.get()), wire.data(), static_cast<int>(wire.size()));
  if (!shake_hands()) return;
  std::array<std::byte, SSL3_RT_MAX_PLAIN_LENGTH> record;
  for (;;) {
    const int size = SSL_read(ssl_.get(), record.data(), record.size());
    if (size <= 0) return check(size);
    plain.insert(plain.end(), record.begin(), record.begin() + size);
  }
}

void Cipher::take_output(Bytes& wire) {
  BIO* const out = SSL_get_wbio(ssl_.get());
  const std::size_t size = BIO_ctrl_pending(out);
  if (size == 0) return;
  wire.resize(wire.size() + size);
  BIO_read(out, wire.data() + wire.size() - size, static_cast<int>(size));
}

void Cipher::encrypt(Bytes& plain, Bytes& wire) {
  const bool ready = shake_hands();
  take_output(wire);
  if (!ready) return;
  // A record at a time, since OpenSSL's buffer never shrinks.
  for (ByteView rest = plain; !rest.empty();) {
    const int size = static_cast<int>(std::min<std::size_t>(rest.size(), SSL3_RT_MAX_PLAIN_LENGTH));
    check(SSL_write(ssl_.get(), rest.data(), size));
    rest = rest.subspan(size);
    take_output(wire);
  }
  plain.clear();
}

void Cipher::say_farewell() {
  // A second call would read, and take any data for an error.
  if (established_ && (SSL_get_shutdown(ssl_.get()) & SSL_SENT_SHUTDOWN) == 0) SSL_shutdown(ssl_.get());
}

bool Cipher::heard_farewell() const { return (SSL_get_shutdown(ssl_.get()) & SSL_RECEIVED_SHUTDOWN) != 0; }

TlsContext::TlsContext() : context_(SSL_CTX_new(TLS_method()), SSL_CTX_free) {
  if (!context_) throw Error{Code::unavailable, "OpenSSL cannot start: " + take_cause()};
  ERR_clear_error();
  SSL_CTX_set_min_proto_version(context_.get(), TLS1_2_VERSION);
  SSL_CTX_set_options(context_.get(), SSL_OP_NO_RENEGOTIATION);
  SSL_CTX_set_mode(context_.get(), SSL_MODE_RELEASE_BUFFERS);
}

TlsContext TlsContext::serving(const std::filesystem::path& certificate, const std::filesystem::path& key) {
  TlsContext tls;
  SSL_CTX* const context = tls.context_.get();
  // By default OpenSSL would ask the terminal for a passphrase.
  SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return 0; });
  if (SSL_CTX_use_PrivateKey_file(context, key.c_str(), SSL_FILETYPE_PEM) != 1) {
    throw bad_file("the TLS key", key, "Give a private key as PEM, with no passphrase");
  }
  if (SSL_CTX_use_certificate_chain_file(context, certificate.c_str()) != 1) {
    throw bad_file("the TLS certificate", certificate, "Give the certificate and then its chain, as PEM");
  }
  if (SSL_CTX_check_private_key(context) != 1) {
    ERR_clear_error();
    throw Error{Code::bad_data,
                std::format("the TLS key '{}' does not belong to the certificate '{}'. Give the key that the "
                            "file's first certificate was made for",
                            key.string(), certificate.string())};
  }
  return tls;
}

TlsContext TlsContext::trusting(const std::filesystem::path& ca_file) {
  TlsContext tls;
  if (ca_file.empty()) {
    SSL_CTX_set_default_verify_paths(tls.context_.get());
    SSL_CTX_load_verify_dir(tls.context_.get(),
                            "/etc/ssl/certs");  // The defaults are those of OpenSSL's own prefix.
  } else if (SSL_CTX_load_verify_file(tls.context_.get(), ca_file.c_str()) != 1) {
    throw bad_file("the authorities to trust", ca_file, "Give their certificates as PEM");
  }
  return tls;
}

std::string TlsContext::fingerprint() const {
  return fingerprint_of(SSL_CTX_get0_certificate(context_.get()));
}

Cipher TlsContext::accept() const {
  Cipher cipher{context_.get(), {}};
  SSL_set_accept_state(cipher.ssl_.get());
  return cipher;
}

Cipher TlsContext::connect(const std::string& host, const std::string& pin) const {
  Cipher cipher{context_.get(), pin};
  SSL* const ssl = cipher.ssl_.get();
  SSL_set_connect_state(ssl);
  SSL_set_verify(ssl, pin.empty() ? SSL_VERIFY_PEER : SSL_VERIFY_NONE, nullptr);
  SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
  const bool is_ip = X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) == 1;
  if (!is_ip && (SSL_set_tlsext_host_name(ssl, host.c_str()) != 1 || SSL_set1_host(ssl, host.c_str()) != 1)) {
    throw Error{Code::unavailable, "TLS does not take that name: " + take_cause()};
  }
  return cipher;
}

}  // namespace orrery::net

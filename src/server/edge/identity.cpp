#include "server/edge/identity.hpp"

#include <algorithm>
#include <array>
#include <format>
#include <span>
#include <vector>

#define JWT_DISABLE_PICOJSON
#include <jwt-cpp/traits/nlohmann-json/defaults.h>
#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <openssl/sha.h>

#include <orrery/core/error.hpp>

namespace orrery::server {
namespace {

using Traits = jwt::traits::nlohmann_json;
using Checker = jwt::verifier<jwt::default_clock, Traits>;

constexpr std::size_t guest_key_bytes = 24;
constexpr std::size_t guest_id_digits = 24;
constexpr std::size_t max_subject_bytes = 128;
/// In the year 2255. A later time would overflow the clock's count of nanoseconds.
constexpr double latest_time = 9e9;

[[noreturn]] void refuse(const std::string& why) { throw Error{Code::invalid_argument, why}; }

std::string hexadecimal(std::span<const unsigned char> bytes) {
  std::string text;
  for (const unsigned char byte : bytes) text += std::format("{:02x}", byte);
  return text;
}

std::array<unsigned char, SHA256_DIGEST_LENGTH> sha256(std::string_view text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return digest;
}

struct Algorithm {
  std::string_view name;
  void (*allow)(Checker&, const std::string& key);
  const char* key_type;  ///< As OpenSSL names it. Null for a shared secret.
  int least_bits;
};

template <class Kind>
void allow(Checker& checker, const std::string& key) {
  checker.allow_algorithm(Kind{key});
}

void allow_edwards(Checker& checker, const std::string& key) { allow<jwt::algorithm::ed25519>(checker, key); }

constexpr Algorithm algorithms[] = {{"HS256", allow<jwt::algorithm::hs256>, nullptr, 256},
                                    {"HS384", allow<jwt::algorithm::hs384>, nullptr, 384},
                                    {"HS512", allow<jwt::algorithm::hs512>, nullptr, 512},
                                    {"RS256", allow<jwt::algorithm::rs256>, "RSA", 2048},
                                    {"RS384", allow<jwt::algorithm::rs384>, "RSA", 2048},
                                    {"RS512", allow<jwt::algorithm::rs512>, "RSA", 2048},
                                    {"PS256", allow<jwt::algorithm::ps256>, "RSA", 2048},
                                    {"PS384", allow<jwt::algorithm::ps384>, "RSA", 2048},
                                    {"PS512", allow<jwt::algorithm::ps512>, "RSA", 2048},
                                    {"ES256", allow<jwt::algorithm::es256>, "EC", 256},
                                    {"ES384", allow<jwt::algorithm::es384>, "EC", 384},
                                    {"ES512", allow<jwt::algorithm::es512>, "EC", 521},
                                    {"EdDSA", allow_edwards, "ED", 0}};

const Algorithm& algorithm_named(const std::string& name) {
  const auto* const found = std::ranges::find(algorithms, name, &Algorithm::name);
  if (found != std::end(algorithms)) return *found;
  std::string names;
  for (const Algorithm& algorithm : algorithms) names += std::format(" {}", algorithm.name);
  refuse(std::format("the JWT algorithm '{}' is not allowed. Give --jwt-algorithm one of:{}", name, names));
}

void check_key(const Algorithm& algorithm, const std::string& key) {
  if (algorithm.key_type == nullptr) {
    if (key.find("-----BEGIN") != std::string::npos) {
      refuse(
          std::format("the JWT key is PEM, but {} takes a shared secret. Name the key's algorithm with "
                      "--jwt-algorithm, such as RS256",
                      algorithm.name));
    }
    const std::size_t least = static_cast<std::size_t>(algorithm.least_bits) / 8;
    if (key.size() >= least) return;
    refuse(std::format(
        "the JWT secret is too short: {} needs at least {} bytes. Make one with `openssl rand -hex {}`",
        algorithm.name, least, least));
  }
  std::error_code error;
  const auto parsed = jwt::helper::load_public_key_from_string(key, "", error);
  if (error) {
    refuse(std::format("the JWT key cannot be read. For {} give a public key or a certificate, as PEM",
                       algorithm.name));
  }
  const std::string_view type = EVP_PKEY_get0_type_name(parsed.get());
  const int bits = EVP_PKEY_get_bits(parsed.get());
  if (!type.starts_with(algorithm.key_type) || bits < algorithm.least_bits ||
      (type == "EC" && bits != algorithm.least_bits)) {
    refuse(std::format(
        "the JWT key, {} of {} bits, does not suit {}. Give another key, or another --jwt-algorithm", type,
        bits, algorithm.name));
  }
}

std::string reason_for(const std::error_code& error) {
  using jwt::error::token_verification_error;
  if (error == token_verification_error::token_expired) return "has expired, or is not valid yet";
  if (error == token_verification_error::wrong_algorithm)
    return "is signed with another algorithm than this server's";
  if (error.category() == jwt::error::token_verification_error_category()) {
    return "is not from this server's issuer (iss) and for its audience (aud)";
  }
  return "has a signature that is not valid";
}

bool has_control_character(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto byte = static_cast<unsigned char>(text[i]);
    const bool is_c1 = i > 0 && text[i - 1] == '\xc2' && byte < 0xa0;
    if (byte < ' ' || byte == 0x7f || is_c1) return true;
  }
  return false;
}

}  // namespace

class Identities::Verifier {
 public:
  explicit Verifier(const JwtOptions& options) {
    const Algorithm& algorithm = algorithm_named(options.algorithm);
    if (options.issuer.empty()) refuse("JWTs need an issuer to check. Name it with --jwt-issuer");
    if (options.audience.empty()) refuse("JWTs need an audience to check. Name it with --jwt-audience");
    check_key(algorithm, options.key);
    algorithm.allow(checker_, options.key);
    checker_.with_issuer(options.issuer).with_audience(options.audience);
    checker_.leeway(30).expires_at_leeway(0);  // The issuer's clock may be ahead.
  }

  Identity identify(std::string_view token) const {
    try {
      return identify(jwt::decode(std::string{token}));
    } catch (const Error&) {
      throw;
    } catch (const std::exception&) {
      refuse("the token is not a well-formed JWT. Sign in again");
    }
  }

 private:
  Identity identify(const jwt::decoded_jwt<Traits>& token) const {
    if (!token.has_expires_at()) refuse("the token has no expiry (exp), which this server needs");
    for (const char* const claim : {"exp", "nbf", "iat"}) {
      if (!token.has_payload_claim(claim)) continue;
      const auto time = token.get_payload_claim(claim).to_json().get<double>();
      if (time < 0 || time > latest_time)
        refuse(std::format("the token's {} is not in seconds since 1970", claim));
    }
    std::error_code error;
    checker_.verify(token, error);
    if (error) refuse("the token " + reason_for(error) + ". Sign in again");
    if (token.has_header_claim("crit")) refuse("the token needs an extension (crit) that this server lacks");
    const std::string subject = token.has_subject() ? token.get_subject() : "";
    if (subject.empty() || subject.size() > max_subject_bytes || has_control_character(subject)) {
      refuse(std::format("the token needs a subject (sub) of 1 to {} bytes, with no control character",
                         max_subject_bytes));
    }
    const bool named = token.has_payload_claim("name") &&
                       token.get_payload_claim("name").get_type() == jwt::json::type::string;
    return {"user-" + subject, named ? token.get_payload_claim("name").as_string() : "", {}};
  }

  Checker checker_ = jwt::verify();
};

Identities::Identities(const ServerOptions& options)
    : verifier_(options.jwt ? std::make_shared<Verifier>(*options.jwt) : nullptr), guests_(options.guests) {
  if (!guests_ && !verifier_)
    refuse("with no guests and no JWT key nobody could join. Give --jwt-key-file, or allow guests");
}

Identity Identities::identify(std::string_view token) const {
  if (token.find('.') != std::string_view::npos) {
    if (!verifier_) refuse("this server takes no JWTs. Join as a guest, with no token");
    return verifier_->identify(token);
  }
  if (!guests_) refuse("this server takes no guests. Sign in, and give the JWT as the token");
  const auto guest = [](std::string_view key) {
    return "guest-" + digest_of(key).substr(0, guest_id_digits);
  };
  if (token.empty()) {
    const std::string key = random_text(guest_key_bytes);
    return {guest(key), {}, key};
  }
  if (token.size() != 2 * guest_key_bytes ||
      token.find_first_not_of("0123456789abcdef") != std::string_view::npos) {
    refuse("the token is neither a JWT nor a guest's key. Give none to be a new guest");
  }
  return {guest(token), {}, {}};
}

std::string random_text(std::size_t bytes) {
  std::vector<unsigned char> random(bytes);
  if (RAND_bytes(random.data(), static_cast<int>(bytes)) != 1) {
    throw Error{Code::unavailable, "the system gives no random numbers"};
  }
  return hexadecimal(random);
}

std::string digest_of(std::string_view text) { return hexadecimal(sha256(text)); }

bool same_secret(std::string_view a, std::string_view b) {
  return CRYPTO_memcmp(sha256(a).data(), sha256(b).data(), SHA256_DIGEST_LENGTH) == 0;
}

}  // namespace orrery::server

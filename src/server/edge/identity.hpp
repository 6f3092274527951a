#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <orrery/server/options.hpp>

namespace orrery::server {

struct Identity {
  std::string id;         ///< "guest-" and a digest of the guest's key, or "user-" and a JWT's subject.
  std::string name;       ///< A JWT's `name` claim, unchecked.
  std::string guest_key;  ///< Only for a new guest.
};

/// Says whom a hello's token stands for.
class Identities {
 public:
  /// Throws `Code::invalid_argument` for options that are unsafe or would let nobody in.
  explicit Identities(const ServerOptions& options);

  /// Throws `Code::invalid_argument`, with a reason for the client that quotes nothing of the token.
  Identity identify(std::string_view token) const;

 private:
  class Verifier;
  std::shared_ptr<const Verifier> verifier_;
  bool guests_;
};

/// That many unguessable bytes, in hexadecimal.
std::string random_text(std::size_t bytes);
/// SHA-256, in hexadecimal.
std::string digest_of(std::string_view text);
/// Takes a time that does not depend on where the two differ.
bool same_secret(std::string_view a, std::string_view b);

}  // namespace orrery::server

#pragma once

#include <cstdlib>
#include <filesystem>
#include <stdexcept>
#include <string>

#include <orrery/server/options.hpp>

namespace orrery::test {

/// Runs the environment's `openssl` in a folder.
inline void run_openssl(const std::filesystem::path& folder, const std::string& arguments) {
  const std::string command = "cd '" + folder.string() + "' && openssl " + arguments + " 2>openssl.log";
  const int status = std::system(command.c_str());  // NOLINT(*-command-processor)
  if (status != 0) throw std::runtime_error{"failed: " + command};
}

/// Makes NAME.pem and NAME.key. The certificate signs itself, so it is its own authority.
inline TlsOptions make_certificate(const std::filesystem::path& folder, const std::string& name,
                                   const std::string& hosts = "DNS:localhost,IP:127.0.0.1") {
  run_openssl(folder,
              "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -days 2 -subj /CN=" + name +
                  " -addext subjectAltName=" + hosts + " -out " + name + ".pem -keyout " + name + ".key");
  return {folder / (name + ".pem"), folder / (name + ".key")};
}

}  // namespace orrery::test

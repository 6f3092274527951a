#pragma once

/// Gives a decoder damaged copies of valid inputs. docs/formats.md says how to run it for longer.

#include <functional>
#include <string_view>
#include <vector>

#include <orrery/core/bytes.hpp>
#include <orrery/core/function_ref.hpp>

namespace orrery::fuzz {

/// One input, such as the messages of a connection. Each part is damaged by itself.
using Parts = std::vector<Bytes>;

struct Target {
  std::vector<Parts> seeds;  ///< `take` must accept each.
  /// Refuses an input by throwing an `Error`. Anything else that it throws is a find.
  std::function<void(const Parts&)> take;
  /// Puts checksums and hashes right after the damage. It may give up by throwing an `Error`.
  std::function<void(Parts&)> reseal = {};
  bool is_json = false;
  unsigned batches = 4;  ///< Of 500 inputs, in the short run.
};

/// Fails the test, and prints the input, for a crash, a sanitizer's report, a broken `require`, a hang and,
/// under a sanitizer, for memory out of all proportion to the input. Also fails if next to nothing is
/// accepted.
void run(const Target& target);

// For `Target::take`

void require(bool holds, std::string_view what);
/// For what must work once an input has been accepted.
void must_succeed(FunctionRef<void()> work);
/// False if it threw an `Error`. A failed tick counts only if its cause was one too.
bool succeeds(FunctionRef<void()> work);

/// For a refusal that `succeeds` has caught.
[[noreturn]] void refuse();

inline Bytes bytes_of(std::string_view text) {
  const ByteView bytes = std::as_bytes(std::span{text});
  return {bytes.begin(), bytes.end()};
}
inline std::string_view text_of(ByteView bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace orrery::fuzz

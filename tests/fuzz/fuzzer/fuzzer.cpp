/// Each batch of inputs runs in a process of its own, which a find may end. That also frees the types that
/// the inputs have declared, which a process keeps for good.

#include "fuzz/fuzzer/fuzzer.hpp"

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <iostream>

#include <gtest/gtest.h>

#include <orrery/core/error.hpp>

#include "fuzz/fuzzer/mutation.hpp"

// Null in a build without sanitizers.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void*,
                                                                                std::size_t),
                                                                       void (*)(const volatile void*));
extern "C" [[gnu::weak]] void __lsan_do_leak_check();
// NOLINTEND(readability-identifier-naming)

namespace orrery::fuzz {
namespace {

constexpr unsigned batch_size = 500;
constexpr std::size_t largest_input = 64 << 10;
/// Room for a few values of the largest type. It counts all that is allocated, so it bounds work too.
constexpr std::size_t memory_for_any_input = 64 << 20;
constexpr std::size_t memory_a_byte = 1024;
/// Of the processor's time, which a loaded machine does not stretch.
constexpr time_t seconds_of_a_hang = 10;

/// In memory that outlasts a batch's process.
struct Progress {
  std::size_t tried;
  std::size_t accepted;
  char input[4 * largest_input];  ///< The one at hand, in hexadecimal, with a line for each part.
};

std::atomic<std::size_t> allocated;
std::atomic<std::size_t> allowance;

void count_allocation(const volatile void* /*memory*/, std::size_t size) {
  allocated += size;
  if (allocated <= allowance) return;
  allowance = SIZE_MAX;
  require(false, "memory stays in proportion to the input");
}

std::uint64_t setting(const char* name, std::uint64_t usual) {
  const char* text = std::getenv(name);
  return text ? std::stoull(text) : usual;
}

std::size_t size_of(const Parts& input) {
  std::size_t size = input.size();
  for (const Bytes& part : input) size += part.size();
  return size;
}

void note(const Parts& input, Progress& progress) {
  char* out = progress.input;
  for (const Bytes& part : input) {
    for (const std::byte byte : part) {
      for (const std::byte half : {byte >> 4, byte & std::byte{15}})
        *out++ = "0123456789abcdef"[std::to_integer<int>(half)];
    }
    *out++ = '\n';
  }
  *out = '\0';
}

bool watched(const Parts& input, Progress& progress, FunctionRef<void()> work) {
  note(input, progress);
  const itimerval patience{{}, {seconds_of_a_hang, 0}};
  setitimer(ITIMER_PROF, &patience, nullptr);
  allowance = allocated + memory_for_any_input + memory_a_byte * size_of(input);
  const bool succeeded = succeeds(work);
  allowance = SIZE_MAX;
  return succeeded;
}

Parts damaged(Parts input, const std::vector<Parts>& donors, bool is_json, Random& random) {
  do {
    Bytes& part = input[random.below(input.size())];
    const Parts& donor = donors[random.below(donors.size())];
    std::string text{text_of(part)};
    (is_json ? damage_json : damage_bytes)(text, text_of(donor[random.below(donor.size())]), random);
    part = bytes_of(text);
  } while (random.chance(0.35F));
  if (input.size() > 2 && random.chance(0.1F))
    input[random.below(input.size())] = input[random.below(input.size())];
  return input;
}

/// What is accepted is damaged further, so that faults which need several changes are within reach.
[[noreturn]] void run_batch(const Target& target, Random random, Progress& progress) noexcept {
  allowance = SIZE_MAX;
  if (__sanitizer_install_malloc_and_free_hooks)
    __sanitizer_install_malloc_and_free_hooks(count_allocation, [](const volatile void*) {});
  for (const Parts& seed : target.seeds)
    watched(seed, progress, [&] { must_succeed([&] { target.take(seed); }); });

  std::vector<Parts> pool = target.seeds;
  for (unsigned tried = 0; tried < batch_size;) {
    const std::size_t origin = random.below(random.chance(0.3F) ? target.seeds.size() : pool.size());
    Parts input = damaged(pool[origin], target.seeds, target.is_json, random);
    if (size_of(input) > largest_input) continue;
    if (target.reseal) watched(input, progress, [&] { target.reseal(input); });
    if (input == pool[origin]) continue;
    ++tried;
    ++progress.tried;
    if (!watched(input, progress, [&] { target.take(input); })) continue;
    ++progress.accepted;
    pool.push_back(std::move(input));
  }
  if (__lsan_do_leak_check) __lsan_do_leak_check();
  _exit(0);
}

}  // namespace

void run(const Target& target) {
  void* memory = mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(memory, MAP_FAILED);
  Progress& progress = *static_cast<Progress*>(memory);
  const std::uint64_t first_seed = setting("ORRERY_FUZZ_SEED", 1);
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{setting("ORRERY_FUZZ_SECONDS", 0)};
  for (std::uint64_t seed = first_seed;
       seed - first_seed < target.batches || std::chrono::steady_clock::now() < end; ++seed) {
    std::fflush(nullptr);
    const pid_t child = fork();
    if (child == 0) run_batch(target, Random{0}.keyed(seed), progress);
    int status = 0;
    ASSERT_EQ(waitpid(child, &status, 0), child);
    if (status == 0) continue;
    const bool hung = WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF;
    ADD_FAILURE() << (hung ? "A hang" : "A fault") << " with ORRERY_FUZZ_SEED=" << seed
                  << ", on this input:\n"
                  << progress.input;
  }
  std::cout << "Accepted " << progress.accepted << " of " << progress.tried << " damaged inputs\n";
  EXPECT_GT(progress.accepted, progress.tried / 25) << "The damage gets no further than the first checks";
  EXPECT_LT(progress.accepted, progress.tried);
  munmap(memory, sizeof(Progress));
}

void require(bool holds, std::string_view what) {
  if (holds) return;
  std::cerr << "This does not hold: " << what << "\n";
  std::abort();
}

void refuse() { throw Error{Code::bad_data, "it was refused"}; }

void must_succeed(FunctionRef<void()> work) try { work(); } catch (const Error& error) {
  require(false, std::string{"it throws nothing, such as: "} + error.what());
}

bool succeeds(FunctionRef<void()> work) try {
  work();
  return true;
} catch (const Error& error) {
  if (dynamic_cast<const std::nested_exception*>(&error)) succeeds([&] { std::rethrow_if_nested(error); });
  return false;
}

}  // namespace orrery::fuzz

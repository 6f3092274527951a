#include "fuzz/fuzzer/mutation.hpp"

#include <algorithm>
#include <vector>

namespace orrery::fuzz {
namespace {

template <class Items>
auto pick(const Items& items, Random& random) {
  return items[random.below(std::size(items))];
}

/// Near a power of two, or the bits of a float that is not finite.
std::uint64_t edge_number(Random& random) {
  constexpr std::uint64_t floats[] = {0x7f800000, 0x7fc00000, 0x7ff0000000000000, 0xfff8000000000000};
  constexpr unsigned powers[] = {0, 4, 7, 8, 12, 16, 20, 24, 30, 31, 32, 53, 63};
  if (random.chance(0.1F)) return pick(floats, random);
  return (std::uint64_t{1} << pick(powers, random)) + random.below(4) - 2;
}

std::string as_varint(std::uint64_t number) {
  std::string bytes;
  for (; number >= 0x80; number >>= 7U) bytes += static_cast<char>(number | 0x80U);
  return bytes + static_cast<char>(number);
}

/// Strings, bare words and whatever is in brackets, at any depth, as views of `text`.
std::vector<std::string_view> pieces_of(std::string_view text) {
  constexpr std::string_view marks = " \n,:[]{}\"";
  std::vector<std::string_view> pieces;
  std::vector<std::size_t> open;
  for (std::size_t at = 0; at < text.size(); ++at) {
    std::size_t first = at;
    if (text[at] == '[' || text[at] == '{') open.push_back(at);
    if ((text[at] == ']' || text[at] == '}') && !open.empty()) {
      first = open.back();
      open.pop_back();
    } else if (text[at] == '"') {
      for (++at; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\';
    } else if (marks.find(text[at]) == marks.npos) {
      at = std::min(text.find_first_of(marks, at), text.size()) - 1;
    } else {
      continue;
    }
    pieces.push_back(text.substr(first, at + 1 - first));
  }
  return pieces;
}

bool is_key(std::string_view piece, std::string_view text) {
  return text.substr(piece.data() - text.data() + piece.size()).starts_with(':');
}

/// A value with its key if it has one, or a key alone.
std::string_view with_key(std::string_view piece, std::string_view text) {
  const std::string_view before = text.substr(0, piece.data() - text.data());
  const std::size_t colon = before.find_last_not_of(' ');
  if (colon == before.npos || colon < 2 || before[colon] != ':') return piece;
  const std::size_t key = std::min(before.rfind('"', colon - 2), colon);
  return text.substr(key, before.size() + piece.size() - key);
}

}  // namespace

void damage_bytes(std::string& bytes, std::string_view donor, Random& random) {
  const std::size_t at = random.below(bytes.size());
  const std::size_t length = 1 + random.below(random.chance(0.7F) ? 4 : 64);
  const std::string_view piece = donor.substr(random.below(donor.size()), length);
  const auto overwrite = [&](std::string_view with) { bytes.replace(at, with.size(), with); };
  const std::uint64_t edge = edge_number(random);
  const unsigned old = static_cast<unsigned char>(bytes[at]);
  switch (random.below(14)) {
    case 0:
      bytes.erase(at, length);
      return;
    case 1:
      bytes.insert(at, piece);
      return;
    case 2:
      return overwrite(piece);
    case 3:
      bytes.replace(at, 1, as_varint(edge));
      return;
    case 4:
    case 5:
      return overwrite({reinterpret_cast<const char*>(&edge), std::size_t{1} << random.below(4)});
    case 6:
      return overwrite(std::string(length, random.chance(0.5F) ? '\0' : '\xff'));
    case 7:
    case 8:
      return overwrite(std::string(1, static_cast<char>(old ^ 1U << random.below(8))));
    case 9:
    case 10:
      return overwrite(std::string(1, static_cast<char>(old + (random.chance(0.5F) ? 1 : -1))));
    case 11:
      if (random.chance(0.2F)) return bytes.resize(at);
      [[fallthrough]];
    default:
      return overwrite(std::string(1, static_cast<char>(random.below(22))));  // A kind, a count or an id.
  }
}

void damage_json(std::string& text, std::string_view donor, Random& random) {
  constexpr std::string_view numbers[] = {
      "0", "1", "2", "5", "-1", "-0", "0.5", "1e38", "1e-46", "1e300", "4294967295", "18446744073709551615"};
  constexpr std::string_view others[] = {"null",     "true",     "[]",         "{}",          "[[null]]",
                                         R"("")",    R"(".")",   R"("nan")",   R"("-inf")",   R"("0v1")",
                                         R"("a/b")", R"("a//")", R"("é\n\"")", R"("\u0000")", R"("a 2")"};
  const std::vector<std::string_view> ours = pieces_of(text);
  const std::vector<std::string_view> theirs = pieces_of(donor);
  if (ours.empty() || theirs.empty() || random.chance(0.08F)) return damage_bytes(text, donor, random);

  const std::string_view old = pick(ours, random);
  const auto replace = [&](std::string_view piece, const std::string& with) {
    text.replace(piece.data() - text.data(), piece.size(), with);
  };
  std::string_view alike = pick(theirs, random);
  for (int tries = 0; tries < 20 && (alike[0] != old[0] || is_key(alike, donor) != is_key(old, text));
       ++tries)
    alike = pick(theirs, random);
  const std::uint32_t way = is_key(old, text) ? 0 : random.below(6);
  const std::string_view member = with_key(old, text);
  if (way <= 1) return replace(old, std::string{alike});
  if (way == 2) return replace(member, std::string{with_key(alike, donor)} + ", " + std::string{member});
  if (const std::size_t at = member.data() - text.data(); way == 3 && text[at + member.size()] == ',') {
    text.erase(at, member.size() + 1);
    return;
  }
  const bool is_number = old[0] >= '-' && old[0] <= '9';
  replace(old,
          std::string{random.chance(is_number ? 0.8F : 0.1F) ? pick(numbers, random) : pick(others, random)});
}

}  // namespace orrery::fuzz

#include "report.hpp"

#include <cmath>
#include <format>
#include <iostream>

namespace bench {
namespace {

std::string duration(double nanoseconds) {
  if (nanoseconds >= 1e9) return std::format("{:.3g} s", nanoseconds / 1e9);
  if (nanoseconds >= 1e6) return std::format("{:.3g} ms", nanoseconds / 1e6);
  if (nanoseconds >= 1e3) return std::format("{:.3g} µs", nanoseconds / 1e3);
  return std::format("{:.3g} ns", nanoseconds);
}

std::string size(double bytes) {
  return bytes < 100 ? std::format("{:.3g} B", bytes) : grouped(std::lround(bytes)) + " B";
}

void print_row(const std::string& work, const std::string& ours, const std::string& peer,
               const std::string& ratio, const std::string& must) {
  std::cout << std::format("| {:<62} | {:>9} | {:<30} | {:>9} | {:<17} |\n", work, ours, peer, ratio, must)
            << std::flush;
}

std::string times(double ratio) {
  return ratio < 0.01 ? std::format("{:.5f}×", ratio) : std::format("{:.2f}×", ratio);
}

}  // namespace

std::string grouped(std::size_t number) {
  return number < 1000 ? std::to_string(number)
                       : std::format("{},{:03}", grouped(number / 1000), number % 1000);
}

Report::Report() {
  print_row("Work", "Orrery", "Peer", "Ratio", "Must");
  print_row("---", "--:", "---", "--:", "---");
}

std::string Report::verdict(double value, Must must, const char* unit) {
  const bool holds = must.at_least ? value >= must.limit : value <= must.limit;
  ++musts_;
  missed_ += !holds;
  return std::format("{} {:.10g}{} {}", must.at_least ? "≥" : "≤", must.limit, unit,
                     holds ? "holds" : "MISSED");
}

void Report::time(const std::string& work, const Figure& ours, const Figure& peer, std::optional<Must> must) {
  const double ratio = must && must->at_least ? peer.value / ours.value : ours.value / peer.value;
  print_row(work, duration(ours.value), duration(peer.value) + " " + peer.name, times(ratio),
            must ? verdict(ratio, *must, "×") : "");
}

void Report::bytes(const std::string& work, double ours, const Figure& peer, Must must) {
  print_row(work, size(ours), size(peer.value) + " " + peer.name, times(ours / peer.value),
            verdict(ours, must, " B"));
}

void Report::memory(const std::string& work, double ours, const Figure& peer, Must must) {
  const auto megabytes = [](double bytes) { return grouped(std::lround(bytes / 1e6)) + " MB"; };
  print_row(work, megabytes(ours), megabytes(peer.value) + " " + peer.name, times(ours / peer.value),
            verdict(ours / peer.value, must, "×"));
}

void Report::summary() const {
  std::cout << std::format("\n{} of {} Musts hold.\n", musts_ - missed_, musts_);
  for (const std::string& note : notes_) std::cout << note << '\n';
}

}  // namespace bench

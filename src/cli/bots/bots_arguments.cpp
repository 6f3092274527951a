#include "cli/bots/bots_arguments.hpp"

#include <format>
#include <limits>

namespace orrery::cli {

constexpr std::uint64_t max_bots = 10'000;

void add_bots_options(CLI::App& app, Arguments& arguments) {
  BotArguments& bots = arguments.bots;
  const auto nodes = [&bots](const std::vector<std::string>& urls) {
    for (const std::string& url : urls)
      bots.nodes.push_back(as_usage("", [&] { return parse_address(url); }));
  };
  app.add_option_function<std::vector<std::string>>("URL", nodes,
                                                    "The server, such as ws://127.0.0.1:7477, or its nodes")
      ->type_name("")
      ->required();
  add_count(app, "--bots", "N", bots.count, 1, max_bots, std::format("How many (default {})", bots.count));
  CLI::Option* room =
      add_text(app, "--room", "NAME", "All join this room (default: any with space, or new ones)",
               [&bots](const std::string& text) { bots.room = text; });
  add_text(app, "--kind", "KIND", "They join rooms of this kind", [&bots](const std::string& text) {
    bots.kind = text;
  })->excludes(room);
  add_text(app, "--input-rate", "N", std::format("Inputs a second from each (default {})", bots.rate),
           [&bots](const std::string& text) {
             bots.rate = read_number<double>(text).value_or(-1);
             if (bots.rate == 0 || (bots.rate >= 0.001 && bots.rate <= max_input_rate)) return;
             throw UsageError{std::format("--input-rate takes 0, or a number from 0.001 to {}, not '{}'",
                                          max_input_rate, text)};
           });
  add_count(app, "--seed", "S", arguments.seed, 0, std::numeric_limits<std::uint64_t>::max(),
            "Of the inputs (default 0)");
  add_file(app, "--tls-ca", "FILE", bots.ca_file,
           "With wss://, the authorities to trust in place of the system's, as PEM");
  add_json(app, arguments);
}

}  // namespace orrery::cli

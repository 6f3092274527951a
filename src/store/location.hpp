#pragma once

#include <string>

namespace orrery {

/// A store's location as messages give it: a file's name, or a URL without its password and its options.
std::string shown_location(const std::string& location);

}  // namespace orrery

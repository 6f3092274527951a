#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

namespace orrery::detail {

/// Services by the C++ name of their type.
class Services {
 public:
  /// Returns the one that it replaces. Null withdraws a service.
  std::shared_ptr<void> provide(std::string_view name, std::shared_ptr<void> service) {
    by_name_[std::string{name}].swap(service);
    return service;
  }

  std::shared_ptr<void> find(std::string_view name) const {
    const auto found = by_name_.find(name);
    return found == by_name_.end() ? nullptr : found->second;
  }

 private:
  std::map<std::string, std::shared_ptr<void>, std::less<>> by_name_;
};

}  // namespace orrery::detail

#pragma once

namespace orrery::detail {

/// Holds a flag up until the end of a scope.
class Raised {
 public:
  explicit Raised(bool& flag) : flag_(flag) { flag = true; }
  ~Raised() { flag_ = false; }
  Raised(const Raised&) = delete;
  Raised& operator=(const Raised&) = delete;

 private:
  bool& flag_;
};

}  // namespace orrery::detail

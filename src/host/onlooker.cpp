#include "host/onlooker.hpp"

#include "host/parts.hpp"

namespace orrery::detail {

Onlooker::Onlooker(Host& host) : host_(host) {
  Roster& roster = host.parts().roster;
  if (roster.onlooker) throw Error{Code::misuse, "the host already has a server. Destroy that one first"};
  roster.onlooker = this;
}

Onlooker::~Onlooker() { host_.parts_->roster.onlooker = nullptr; }

}  // namespace orrery::detail

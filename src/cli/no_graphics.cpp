/// Takes the place of the folder graphics/ in a build with ORRERY_GRAPHICS off.

#include "cli/commands.hpp"
#include "cli/picture.hpp"

namespace orrery::cli {
namespace {

Error needs_graphics(const std::string& what) {
  return {Code::unsupported,
          what + " needs graphics, and this Orrery was built with ORRERY_GRAPHICS=OFF. Use a full build"};
}

}  // namespace

void view(const LoadedGame&, const Arguments&, const Console&, Report&) { throw needs_graphics("view"); }

void edit(const std::optional<LoadedGame>&, const Arguments&, const Console&) {
  throw needs_graphics("edit");
}

std::unique_ptr<Picture> prepare_picture(const LoadedGame&, const Arguments&, const Console&, Report&) {
  throw needs_graphics("--picture");
}

}  // namespace orrery::cli

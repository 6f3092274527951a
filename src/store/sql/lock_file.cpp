#include "store/sql/lock_file.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <system_error>
#include <thread>

#include "store/sql/connection.hpp"

namespace orrery::store {

LockFile::LockFile(std::string path, const std::string& store) : path_(std::move(path)) {
  // A process that was just killed needs a moment to let go.
  for (int tries = 20; !try_lock(store); --tries) {
    if (tries == 0) {
      std::string holder;
      std::getline(std::ifstream{path_}, holder);
      throw in_use_error(store, holder);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds{10});
  }
  std::ofstream{path_} << this_process() << '\n';
}

LockFile::~LockFile() {
  unlink(path_.c_str());
  close(descriptor_);
}

bool LockFile::try_lock(const std::string& store) {
  descriptor_ = open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
  if (descriptor_ < 0) {
    throw store_error(Code::io, store,
                      "cannot make its lock file (" + std::generic_category().message(errno) +
                          "). Check the folder's permissions and free space");
  }
  // Its last holder may have removed the file since it was opened here.
  struct stat status{};
  if (flock(descriptor_, LOCK_EX | LOCK_NB) == 0 && fstat(descriptor_, &status) == 0 && status.st_nlink > 0)
    return true;
  close(descriptor_);
  return false;
}

}  // namespace orrery::store

find_package(Threads REQUIRED)
find_package(OpenSSL REQUIRED)
find_path(ORRERY_BEAST_DIR boost/beast.hpp REQUIRED)

orrery_module(net USES core scene agents host PRIVATE OpenSSL::SSL Threads::Threads)
target_include_directories(orrery_net SYSTEM PRIVATE "${ORRERY_BEAST_DIR}")

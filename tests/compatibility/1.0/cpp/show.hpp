#pragma once

#include <iostream>

#include <orrery/orrery.hpp>

/// One line of expected.txt.
template <class... Values>
void show(const char* label, const Values&... values) {
  std::cout << label << ':' << std::boolalpha;
  ((std::cout << ' ' << values), ...);
  std::cout << '\n' << std::flush;
}

template <class F>
bool throws(orrery::Code code, F work) {
  try {
    work();
  } catch (const orrery::Error& error) {
    return error.code() == code;
  }
  return false;
}

void use_scenes();
void use_agents();
void use_physics();
void use_drawing();
void use_host();
void use_script_and_store();
void use_server();

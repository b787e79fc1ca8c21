// oracle PROGRAMS.so: answers one query a line, by running a program of the library on each input in turn.
//
//   query:  FUNCTION FAULT COUNT (LINE ELEMENT WRITES ID*7)* COUNT (N M THREADS)*
//   answer: "found" and a description, "none", or "unsure" if no run finished
#include "trace.h"

#include <dlfcn.h>

#include <iostream>
#include <sstream>

namespace oracle {
namespace {

/// Inputs come in order of size, so the ones after these would not finish either.
constexpr int maxUnfinished = 12;

std::string answer(std::istream& words, void* library) {
  Query query;
  std::string function;
  std::size_t count = 0;
  words >> function >> query.fault >> count;
  query.program = reinterpret_cast<decltype(query.program)>(dlsym(library, function.c_str()));
  if (!query.program) return "error: no function " + function;
  query.touches.resize(count);
  for (Touch& touch : query.touches) {
    words >> touch.line >> touch.element >> touch.writes;
    for (long& id : touch.ids) words >> id;
  }
  bool finished = false;
  int unfinished = 0;
  for (words >> count; count > 0 && unfinished < maxUnfinished; --count) {
    Input input;
    if (!(words >> input.n >> input.m >> input.threads)) return "error: the query is cut short";
    const Answer found = examine(query, input);
    // A witness stands even if the run goes wrong later; a search takes only what is beyond doubt.
    if (!found.fault.empty() && (found.finished || !query.touches.empty()))
      return "found with n = " + std::to_string(input.n) + ", m = " + std::to_string(input.m) + " and " +
             std::to_string(input.threads) + " threads: " + found.fault;
    finished |= found.finished;
    unfinished += found.finished ? 0 : 1;
  }
  return finished ? "none" : "unsure";
}

} // namespace
} // namespace oracle

int main(int count, char** arguments) {
  void* library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : nullptr;
  if (!library) {
    std::cerr << (count == 2 ? dlerror() : "usage: oracle PROGRAMS.so") << '\n';
    return 2;
  }
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream words(line);
    std::cout << oracle::answer(words, library) << '\n' << std::flush;
  }
}

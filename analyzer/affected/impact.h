// Works out which code a repository's changes can alter, before any test is looked at.
#pragma once

#include "model/source_map.h"
#include "support/git.h"

namespace xraykit {

// Each entry has the reason, which reads on from "it ": "reaches parse, which changed at src/parse.c:12".
struct Impact {
  std::string on_everything;                           // Empty unless every test may be affected.
  std::map<std::string, std::string> on_modules;       // By module: every test that loads it.
  std::map<std::string, std::string> on_functions;     // By symbol: every test that reaches it,
  std::map<std::string, std::set<std::string>> homes;  // if it loads one of these modules. None means any.
  std::set<std::string> run_code_once;  // The symbols of the functions that call pthread_once or its like.
};

// Of all that differs between the map's revision and the working tree, or `since`. `ignored` has globs of
// files that no test depends on.
Impact find_impact(const Git& git, const SourceMap& map, const std::string& since, const Words& ignored);

}  // namespace xraykit

#include <doctest/doctest.h>

#include "launch/cc/flag_table.h"
#include "launch/cc/invocation.h"
#include "support/error.h"

namespace xraykit {
namespace {

using Link = Invocation::Link;

Invocation parse(std::string_view command) { return parse_invocation(split_words(command)); }

TEST_CASE("a compiler command is sorted by what it does") {
  struct Case {
    const char* command;
    bool compiles;
    Link link;
  };
  for (const Case& expected : {
           Case{"gcc a.c", true, Link::kExecutable},
           Case{"gcc -c a.cpp -o a.o", true, Link::kNone},
           Case{"gcc -MD -MF a.c -MT b.c a.o", false, Link::kExecutable},
           Case{"gcc -MM a.c", true, Link::kNone},
           Case{"gcc -shared a.o -o a.c", false, Link::kSharedLibrary},
           Case{"gcc -shared -Wl,--whole-archive,liba.a", false, Link::kSharedLibrary},
           Case{"gcc -r a.o", false, Link::kNone},
           Case{"gcc -c a.S", false, Link::kNone},
           Case{"gcc -xassembler -c a.c", false, Link::kNone},
           Case{"gcc -x c++ a.txt -x none b.o", true, Link::kExecutable},
           Case{"gcc a.h -o a.h.gch", true, Link::kNone},
           Case{"gcc -E -", true, Link::kNone},
           Case{"gcc -Xlinker -E a.o", false, Link::kExecutable},
           Case{"gcc -Wl,--version", false, Link::kNone},
           Case{"gcc -v -o", false, Link::kNone},
           Case{"ccache", false, Link::kNone},
       }) {
    CAPTURE(std::string(expected.command));
    CHECK(parse(expected.command).compiles == expected.compiles);
    CHECK(parse(expected.command).link == expected.link);
  }
}

TEST_CASE("launchers and target flags are picked out") {
  const Invocation invocation = parse("/usr/bin/ccache distcc clang -target t --sysroot=/s -O2 -c a.c");
  CHECK(invocation.launchers == Words{"/usr/bin/ccache", "distcc"});
  CHECK(invocation.compiler == "clang");
  CHECK(invocation.target_flags == Words{"-target", "t", "--sysroot=/s"});
}

TEST_CASE("libtool's -nostdlib link still has libc") {
  CHECK(parse("gcc -nostdlib a.o").freestanding);
  CHECK_FALSE(parse("g++ -shared -nostdlib crti.o a.o -lstdc++ -lc crtn.o").freestanding);
}

TEST_CASE("the flag table applies every matching row, in order") {
  const FlagTable table("# link * * -no\r\n\r\nlink * * -a -b\r\nlink gcc x86_64 -c\r\nlink clang * -d\r\n");
  CHECK(table.flags("link", {"gcc", "x86_64"}) == Words{"-a", "-b", "-c"});
  CHECK(table.flags("link", {"gcc", "aarch64"}) == Words{"-a", "-b"});
  CHECK(table.flags("instrument", {"gcc", "x86_64"}).empty());
}

TEST_CASE("the switch takes xray and the table's sanitizers") {
  const FlagTable table("sanitize-address * * -fsanitize=address");
  CHECK(table.parse_switch(" XRay, ADDRESS\r") == Words{"xray", "address"});
  CHECK(table.parse_switch("Off").empty());
  CHECK_THROWS_AS(table.parse_switch("xray,thread"), Error);
}

}  // namespace
}  // namespace xraykit

#include "names/demangle.h"

#include <doctest/doctest.h>

#include <random>

#include "names/template_family.h"
#include "symbols/symbol_table.h"

using namespace xraykit;

namespace {

using Pairs = std::initializer_list<std::pair<std::string_view, std::string_view>>;

template <typename Change>
void check_all(Change change, Pairs pairs) {
  for (const auto& [given, expected] : pairs) CHECK(std::string(change(given)) == std::string(expected));
}

}  // namespace

TEST_CASE("names are spelt as LLVM spells them") {
  check_all(demangle,
            {{"main", "main"},
             {"i", "i"},
             {"_Znot_a_symbol", "_Znot_a_symbol"},
             {"_Z1f1AIS_IS_IiEEE", "f(A<A<A<int>>>)"},
             {"_Z1fDn", "f(std::nullptr_t)"},
             {"_ZlsIiEv1AT_", "void operator<<<int>(A, int)"},
             {"_Z5greetB5cxx11v", "greet[abi:cxx11]()"},
             {"_ZZ4mainENKUliE_clEi", "main::'lambda'(int)::operator()(int) const"},
             {"_ZZ4mainENKUliE0_clEi", "main::'lambda0'(int)::operator()(int) const"},
             {"_ZZ4mainENKUlT_E_clIiEEDaS_", "auto main::'lambda'(auto)::operator()<int>(int) const"},
             {"_ZN1AUt_1fEv", "A::'unnamed'::f()"}});
}

TEST_CASE("the constraints that clang mangles are left out") {
  check_all(demangle,
            {{"_Z5twiceITk3NumiET_S0_", "int twice<int>(int)"},
             {"_Z6thriceIiQ3NumIT_EES0_S0_", "int thrice<int>(int)"},
             {"_Z4quadIiET_S0_Qaa3NumIS0_EgtstS0_Li1E", "int quad<int>(int)"},
             {"_ZZ6thriceIiQ3NumIT_EES0_S0_ENKUlvE_clEv", "thrice<int>(int)::'lambda'()::operator()() const"},
             {"_ZN1BIiE1fEiQ3NumIT_E", "B<int>::f(int)"},
             {"_ZN1BIiE1gITnDaLi3EEEiv", "int B<int>::g<3>()"},
             {"_ZN1BIiE1hITtTpTyESt6vectorEEiv", "int B<int>::h<std::vector>()"},
             {"_ZN1BIiEF2frES0_Q3NumIT_E", "B<int>::fr(B<int>)"},
             {"_Z1fI7QStringTnNSt9enable_ifIX2okIT_EEiE4typeELi0EEvS2_", "void f<QString, 0>(QString)"},
             {"_Z1fITkN2ns4LikeIcEERiEvOT_", "void f<int&>(int&)"}});
}

TEST_CASE("long names are read, and explosive ones are not") {
  CHECK(demangle("_Z3000" + std::string(3000, 'f') + "i").ends_with("ff(int)"));
  const std::string deep = "_Z1f" + std::string(16000, 'P') + "i";
  CHECK(demangle(deep) == deep);
  std::string doubling = "_Z1f1AIiiE";
  for (const char last : std::string_view("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    doubling += std::string("S_IS") + last + "_S" + last + "_E";
  CHECK(demangle(doubling) == doubling);
}

TEST_CASE("any text can be given to the demangler") {
  const char* parts[] = {"Tn",
                         "Tk",
                         "Tt",
                         "Tp",
                         "TL",
                         "Q",
                         "F",
                         "I",
                         "E",
                         "N",
                         "X",
                         "J",
                         "L",
                         "S_",
                         "T_",
                         "1a",
                         "9",
                         "i",
                         "_",
                         "0",
                         "Z",
                         "Ul",
                         "99999999999999999999"};
  std::mt19937 random(1);
  for (int round = 0; round < 5000; ++round) {
    std::string symbol = "_Z1fI";
    for (auto count = random() % 14; count > 0; --count) symbol += parts[random() % std::size(parts)];
    const std::string name = demangle(symbol);
    REQUIRE_MESSAGE((name == symbol || name.contains('f')), symbol);
  }
}

TEST_CASE("a qualified name has no return type, parameters or tags") {
  check_all(qualified_name, {{"_ZNK2ns3BoxIiE3getIlEEiT_", "ns::Box<int>::get<long>"},
                             {"_Z5greetB5cxx11v", "greet"},
                             {"_ZN1AixEi", "A::operator[]"},
                             {"_Z5twiceITk3NumiET_S0_", "twice<int>"},
                             {"plain", "plain"}});
}

TEST_CASE("a family drops template arguments and keeps operators") {
  check_all([](std::string_view name) { return template_family(name); },
            {{"std::vector<std::pair<int, int>>::insert<int>", "std::vector<...>::insert<...>"},
             {"A<int>::operator<", "A<...>::operator<"},
             {"operator<<", "operator<<"},
             {"operator<<int>", "operator<<...>"},
             {"operator<<<char>", "operator<<<...>"},
             {"A<int>::operator<=><long>", "A<...>::operator<=><...>"},
             {"A<int>::operator->", "A<...>::operator->"},
             {"If<(1 > 2), auto (*)() -> int>::type", "If<...>::type"},
             {"cut<off", "cut<...>"}});
}

TEST_CASE("an optimiser's copies are the function they came from") {
  check_all(source_symbol, {{"f.constprop.0.isra.0", "f"},
                            {"_Z1fv.part.3.cold", "_Z1fv"},
                            {"f.llvm.1234567", "f"},
                            {"f.lto_priv.1.cold", "f"},
                            {"f.localalias", "f"},
                            {"f.12", "f"},
                            {"main._omp_fn.1", "main._omp_fn.1"},
                            {"_Z1fv.resume", "_Z1fv.resume"},
                            {"_GLOBAL__sub_I_a.cpp", "_GLOBAL__sub_I_a.cpp"},
                            {".cold", ".cold"}});
}

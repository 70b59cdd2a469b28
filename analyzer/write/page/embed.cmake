# Joins web/ and the d3 modules in XRAYKIT_D3_DIR into one page, compiled into `target` as kPageShell.
function(xraykit_embed_page target)
  # Each list is in order of dependence.
  set(d3_modules array color dispatch ease interpolate selection timer drag transition zoom)
  set(styles theme layout names tables charts failures)
  set(scripts collections dom format payload route run call_paths scope histogram links table bar_painter
              chart_place chart_search bar_chart flame_graph timeline failures cards function_table test_table waits function_panel overview app)

  set(web "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/web")
  list(TRANSFORM d3_modules REPLACE ".+" "${XRAYKIT_D3_DIR}/d3-\\0/dist/d3-\\0.min.js")
  list(TRANSFORM styles REPLACE ".+" "${web}/\\0.css")
  list(TRANSFORM scripts REPLACE ".+" "${web}/\\0.js")

  _xraykit_read_files(D3 "${web}/d3_licence.js" ${d3_modules})
  _xraykit_read_files(STYLE ${styles})
  _xraykit_read_files(SCRIPT ${scripts})
  _xraykit_read_files(shell "${web}/shell.html")
  string(CONFIGURE "${shell}" shell @ONLY)

  set(source "${CMAKE_CURRENT_BINARY_DIR}/page_shell.cpp")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#include <string_view>
namespace xraykit {
extern const std::string_view kPageShell;
static constexpr char kText[] = R"xraykit_page(@shell@)xraykit_page";
const std::string_view kPageShell(kText, sizeof kText - 1);
}
]])
  target_sources(${target} PRIVATE "${source}")
endfunction()

function(_xraykit_read_files result)
  set(joined "")
  foreach(path IN LISTS ARGN)
    file(READ "${path}" text)
    string(APPEND joined "${text}\n")
  endforeach()
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
  set(${result} "${joined}" PARENT_SCOPE)
endfunction()

// Empty functions, instrumented as each compiler would, on which the hooks' cost is measured.
#pragma once

extern "C" {
[[gnu::visibility("hidden")]] void xraykit_probe_plain();
[[gnu::visibility("hidden")]] void xraykit_probe_with_sleds();
[[gnu::visibility("hidden")]] void xraykit_probe_with_hooks();
}

// Tiny functions, instrumented as each compiler would, on which the hooks' cost is measured.
#pragma once

extern "C" {
// Each calls one function that many times.
[[gnu::visibility("hidden")]] void xraykit_probe_plain(unsigned calls);
[[gnu::visibility("hidden")]] void xraykit_probe_with_sleds(unsigned calls);
[[gnu::visibility("hidden")]] void xraykit_probe_with_hooks(unsigned calls);

// Each makes 2^depth - 1 calls, all on different paths.
[[gnu::visibility("hidden")]] void xraykit_probe_tree_plain(unsigned depth);
[[gnu::visibility("hidden")]] void xraykit_probe_tree_with_sleds(unsigned depth);
[[gnu::visibility("hidden")]] void xraykit_probe_tree_with_hooks(unsigned depth);
}

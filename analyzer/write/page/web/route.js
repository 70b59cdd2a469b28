// What is on show lives in the address, so links can be shared and Back works.
//
//   view   the tab                     test   a test's directory; absent for the whole run
//   fn     the function in the panel   theme  "light" or "dark"; absent for the system's
//   unfold, group, full                the switches

let route = {};

function readRoute() {
  route = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

/** The present address with `changes`; null or false removes a key. */
function hrefWith(changes) {
  const entries = Object.entries({...route, ...changes}).filter(([, value]) => isPresent(value));
  return `#${new URLSearchParams(entries)}`;
}

function navigate(changes) {
  location.hash = hrefWith(changes);
}

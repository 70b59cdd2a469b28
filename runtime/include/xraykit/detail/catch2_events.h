/* What a listener needs of Catch2 3, whose test files do not include it. */
#if !defined(XRAYKIT_DETAIL_CATCH2_EVENTS_H) && defined(__cplusplus) && __cplusplus >= 201103L
#define XRAYKIT_DETAIL_CATCH2_EVENTS_H
#pragma GCC system_header

#if __has_include(<catch2/reporters/catch_reporter_event_listener.hpp>)
#include <catch2/catch_test_case_info.hpp>
#include <catch2/interfaces/catch_interfaces_registry_hub.hpp>
#include <catch2/reporters/catch_reporter_event_listener.hpp>
#include <catch2/reporters/catch_reporter_registrars.hpp>
#endif

#endif

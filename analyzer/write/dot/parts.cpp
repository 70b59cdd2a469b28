#include "write/dot/parts.h"

#include <algorithm>
#include <cmath>

#include "names/readable_name.h"
#include "support/text.h"

namespace xraykit::dot {
namespace {

struct Hsv {
  double hue;  // In degrees.
  double saturation;
  double value;
};

Hsv to_hsv(uint32_t rgb) {
  const std::array<double, 3> channels = {(rgb >> 16 & 0xff) / 255.0, (rgb >> 8 & 0xff) / 255.0,
                                          (rgb & 0xff) / 255.0};
  const auto largest = static_cast<size_t>(std::ranges::max_element(channels) - channels.begin());
  const double value = channels[largest], chroma = value - std::ranges::min(channels);
  const double lean = chroma == 0 ? 0 : (channels[(largest + 1) % 3] - channels[(largest + 2) % 3]) / chroma;
  const double sector = lean + 2.0 * static_cast<double>(largest);
  return {(sector < 0 ? sector + 6 : sector) * 60, value == 0 ? 0 : chroma / value, value};
}

std::string to_text(const Hsv& color) {
  const double chroma = color.value * color.saturation, sector = std::fmod(color.hue, 360) / 60;
  const double middle = chroma * (1 - std::abs(std::fmod(sector, 2) - 1));
  const std::array<std::array<double, 3>, 6> by_sector = {{{chroma, middle, 0},
                                                           {middle, chroma, 0},
                                                           {0, chroma, middle},
                                                           {0, middle, chroma},
                                                           {middle, 0, chroma},
                                                           {chroma, 0, middle}}};
  std::string text = "#";
  for (const double channel : by_sector.at(static_cast<size_t>(sector)))
    text += fmt::format("{:02X}", std::lround((channel + (color.value - chroma)) * 255));
  return text;
}

}  // namespace

double value_of(const Latency& latency, GraphStatistic statistic, uint64_t ticks_per_second) {
  const std::array<uint64_t, 8> values = {0,           latency.count, latency.min, latency.p50,
                                          latency.p90, latency.p99,   latency.max, latency.sum};
  return to_seconds(values[static_cast<size_t>(statistic)],
                    statistic == GraphStatistic::kCount ? 1 : ticks_per_second);
}

std::string escaped(std::string_view name, size_t longest, bool in_record) {
  const std::string_view special = in_record ? "\"\\{}|" : "\"\\";
  std::string text;
  for (const char c : ellipsized(printable(name), longest)) {
    if (special.contains(c)) text += '\\';
    text += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : std::string_view(&c, 1);
  }
  return text;
}

std::string vertex_name(const Function& function, size_t longest, bool in_record) {
  return escaped(function.name.size() > longest ? printed_name(function, NameStyle::kUsual) : function.name,
                 longest, in_record);
}

std::string color_at(std::span<const uint32_t> stops, double position) {
  const double scaled = std::clamp(position, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const size_t stop = std::min(static_cast<size_t>(scaled), stops.size() - 2);
  Hsv from = to_hsv(stops[stop]), to = to_hsv(stops[stop + 1]);
  // Go the short way round the circle of hues.
  if (std::abs(from.hue - to.hue) > 180) (from.hue < to.hue ? from : to).hue += 360;
  const auto blend = [share = scaled - static_cast<double>(stop)](double a, double b) {
    return a + share * (b - a);
  };
  return to_text(
      {blend(from.hue, to.hue), blend(from.saturation, to.saturation), blend(from.value, to.value)});
}

}  // namespace xraykit::dot

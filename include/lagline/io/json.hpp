#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include <lagline/core/setting_access.hpp>
#include <lagline/core/units.hpp>
#include <lagline/io/result_fields.hpp>
#include <lagline/pipeline/finding.hpp>
#include <lagline/pipeline/queue.hpp>

/// What all JSON output shares.
namespace lagline::io {

/// A JSON value whose objects keep the order in which their members were added.
using Json = nlohmann::ordered_json;

/// A quantity in its base unit. One that does not exist, or is infinite, is `null`.
Json json_figure(const lagline::detail::Measured auto& figure) {
  const double count = lagline::detail::measure_of(figure).count;
  return std::isfinite(count) ? Json(count) : Json(nullptr);
}

/// The same for a figure that may be absent.
template <class T>
Json json_figure(const std::optional<T>& figure) {
  return figure ? json_figure(*figure) : Json(nullptr);
}

/// Text that may be absent: `null` if it is empty.
Json json_name(const std::string& text);

/// The parts of a lag, under the names of the six queues.
Json by_queue_json(const std::array<Duration, 6>& parts);

/// An object with a member for each field, and room for a few more: an object that grows copies all that it holds.
Json fields_json(const ResultFields& fields);

/// An object with a member for each of `items`, under its `name`, which no other may have. Adding them one by one would
/// compare each name with all the others.
Json by_name_json(const auto& items, const auto& item_json) {
  Json::object_t members;
  members.reserve(items.size());
  for (const auto& item : items) members.emplace_back(item.name, item_json(item));
  return members;
}

/// Adds the lists `findings` and `assumptions` to an object.
void add_caveats(Json& object, const std::vector<Finding>& findings, const std::vector<Assumption>& assumed);

/// Indented, and in ASCII alone, so that it is safe on a terminal.
std::string json_text(const Json& json);

}  // namespace lagline::io

#ifndef LAGLINE_COMPILED
#include <lagline/io/json.ipp>
#endif

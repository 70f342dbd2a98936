#pragma once

#include <concepts>
#include <variant>

#include <lagline/io/json.hpp>

namespace lagline::io {

LAGLINE_INLINE Json json_name(const std::string& text) { return text.empty() ? Json(nullptr) : Json(text); }

LAGLINE_INLINE Json by_queue_json(const std::array<Duration, 6>& parts) {
  Json json = fields_json({});
  for (std::size_t queue = 0; queue < parts.size(); ++queue) {
    json[std::string{names(Queue{}).at(queue)}] = json_figure(parts.at(queue));
  }
  return json;
}

LAGLINE_INLINE Json fields_json(const ResultFields& fields) {
  const auto value_json = []<class T>(const T& value) -> Json {
    if constexpr (std::same_as<T, std::monostate>) {
      return nullptr;
    } else if constexpr (std::same_as<T, ResultField::ByQueue>) {
      return by_queue_json(value);
    } else {
      return value;
    }
  };
  Json::object_t members;
  members.reserve(fields.size() + 12);
  for (const ResultField& field : fields) members[std::string{field.name}] = std::visit(value_json, field.value);
  return members;
}

LAGLINE_INLINE void add_caveats(Json& object, const std::vector<Finding>& findings,
                                const std::vector<Assumption>& assumed) {
  object["findings"] = Json::array();
  for (const Finding& finding : findings) {
    object["findings"].push_back(
        {{"kind", lagline::detail::text_of(finding.kind)}, {"stage", finding.stage}, {"message", finding.message}});
  }
  object["assumptions"] = Json::array();
  for (const Assumption& each : assumed) {
    object["assumptions"].push_back({{"setting", each.setting}, {"value", each.value}});
  }
}

LAGLINE_INLINE std::string json_text(const Json& json) {
  return json.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace lagline::io

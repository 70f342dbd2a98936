#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <nlohmann/json.hpp>

#include <lagline/analysis/diagnosis.hpp>
#include <lagline/io/detail/evidence_words.hpp>
#include <lagline/io/diagnosis_text.hpp>
#include <lagline/io/monitoring_output.hpp>

namespace lagline::io {

namespace detail::diagnosis_json {

using Json = nlohmann::ordered_json;

/// To a millionth, which is all that a timestamp holds.
inline Json number(std::optional<double> value) { return value ? Json(std::round(*value * 1e6) / 1e6) : Json(nullptr); }

inline Json seconds(std::optional<Duration> time) { return number(figure(time)); }

inline Json name(std::string_view text) { return text.empty() ? Json(nullptr) : Json(text); }

inline Json of(Confidence confidence) {
  return confidence == Confidence::none ? Json(nullptr) : Json(confidence == Confidence::firm ? "firm" : "likely");
}

inline Json of(QueueCause cause) { return cause == QueueCause::none ? Json(nullptr) : Json(words_for(cause).key); }

inline Json of(const DiagnosedProcess& process, const Diagnosis& diagnosis) {
  return {{"name", process.name},
          {"host", name(process.host)},
          {"role", role_text(process.role)},
          {"upstream", name(process.upstream ? diagnosis.processes[*process.upstream].name : "")},
          {"link_guessed", process.link_guessed},
          {"behind_s", seconds(process.behind)},
          {"wait_s", seconds(process.wait)},
          {"cause", of(process.cause)},
          {"confidence", of(process.confidence)}};
}

inline Json of(const Evidence& evidence) {
  const Worded words = words_for(evidence);
  Json fact{{"kind", words.kind}, {"subject", std::visit([](const auto& any) { return any.subject; }, evidence)}};
  for (const auto& [key, value] : words.figures) fact[std::string{key}] = number(value);
  fact["text"] = words.sentence;
  return fact;
}

inline Json of(const NextCheck& check) {
  return {{"kind", words_for(check.kind).key},
          {"process", name(check.process)},
          {"command", check_command(check)},
          {"purpose", check_purpose(check)}};
}

}  // namespace detail::diagnosis_json

/// The object that docs/diagnosis.md describes. A figure that does not exist is `null`.
inline nlohmann::ordered_json to_json(const Diagnosis& diagnosis) {
  using namespace detail::diagnosis_json;
  constexpr auto health = std::to_array<std::string_view>({"unknown", "healthy", "behind"});
  Json json{{"stage", name(diagnosis.stage.value_or(""))},
            {"staleness_s", seconds(diagnosis.staleness)},
            {"catch_up_s", seconds(diagnosis.catch_up)},
            {"health", health.at(static_cast<std::size_t>(diagnosis.health))},
            {"cause", of(diagnosis.cause)},
            {"confidence", of(diagnosis.confidence)},
            {"staleness_is_lower_bound", diagnosis.staleness_is_lower_bound},
            {"growth", number(diagnosis.growth)},
            {"recovery_ends_s", seconds(diagnosis.recovery_ends)},
            {"verdict", verdict_sentence(diagnosis)}};
  for (const char* list : {"processes", "evidence", "checks"}) json[list] = Json::array();
  for (const DiagnosedProcess& process : diagnosis.processes) json["processes"].push_back(of(process, diagnosis));
  for (const Evidence& evidence : diagnosis.evidence) json["evidence"].push_back(of(evidence));
  for (const NextCheck& check : diagnosis.checks) json["checks"].push_back(of(check));
  return json;
}

/// The same, with the lines that could not be read.
inline nlohmann::ordered_json to_json(const Diagnosis& diagnosis, const MonitoringOutput& output) {
  auto json = to_json(diagnosis);
  json["unread_count"] = output.unread_count;
  json["unread"] = nlohmann::ordered_json::array();
  for (const UnreadLine& line : output.unread) {
    json["unread"].push_back({{"place", printable(line.place)}, {"cause", line.cause}, {"text", line.text}});
  }
  return json;
}

}  // namespace lagline::io

#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <utility>

#include <lagline/analysis/advice.hpp>
#include <lagline/analysis/calibration.hpp>
#include <lagline/analysis/forecast.hpp>
#include <lagline/analysis/incident.hpp>
#include <lagline/analysis/monitor.hpp>
#include <lagline/io/report.hpp>
#include <lagline/io/report/commands.hpp>
#include <lagline/io/report/forecast_charts.hpp>
#include <lagline/io/report/of_advice.hpp>
#include <lagline/io/report/of_diagnosis.hpp>
#include <lagline/io/report/of_run.hpp>
#include <lagline/io/report/run_charts.hpp>
#include <lagline/simulation/simulate.hpp>

namespace lagline::io {

namespace detail::report {

/// The names of the first few files, and every override.
inline std::string subject_of(const ReportOptions& options) {
  if (options.files.empty()) return joined(options.changes, ", ");
  std::string subject = input_name(std::filesystem::path{options.files.front()}.filename());
  if (options.files.size() > 1) subject += fmt::format(" and {} more", options.files.size() - 1);
  return options.changes.empty() ? subject : subject + " with " + joined(options.changes, ", ");
}

/// The arguments that name the input on a command line. There are none if it was not read from files.
inline std::string arguments_of(const ReportOptions& options) {
  const bool named = !options.files.empty() && std::ranges::count(options.files, "-") == 0;
  return named ? arguments_text(options.files, options.changes) : "";
}

/// The Targets that get charts: the few with the highest peaks.
inline std::vector<const TargetFigures*> charted_targets(const Results& results) {
  constexpr std::size_t most = 4;
  std::vector<const TargetFigures*> targets;
  targets.reserve(results.targets.size());
  for (const TargetFigures& target : results.targets) targets.push_back(&target);
  std::ranges::sort(targets, {}, [](const TargetFigures* target) { return std::pair{-target->peak_lag, target}; });
  targets.resize(std::min(targets.size(), most));
  return targets;
}

/// A run of a scenario, by either method.
class ReportedRun {
 public:
  ReportedRun(const Scenario& scenario, std::optional<Method> method, const Workers& workers)
      : scenario_{&scenario}, method_{choose_method(scenario, method)}, workers_{&workers} {
    if (method_ == Method::forecast) forecast_ = forecast(scenario, {.capacities = capacities_});
    results_ = forecast_ ? as_results(*forecast_) : simulate(scenario, {.progress = workers.progress});
  }

  bool lagged() const { return results_.lagged(); }

  /// `arguments` name the scenario's file for the commands that try the remedies, if it has one.
  Report report(const std::optional<Advice>& advice, const std::string& arguments) const {
    Report report = run_report(scenario_->graph, results_);
    report.method = lagline::detail::text_of(method_);
    report.basis = join({forecast_ ? "forecast" : "simulated", " for ", in_words(results_.time)});
    if (scenario_->starts_at) report.basis += " from " + moment_in_words({}, scenario_->starts_at);
    if (const std::size_t count = distinct_assumptions(bearing_assumptions(results_)).size(); count > 0)
      report.basis += ", on " + counted(count, "assumed figure");
    if (forecast_) {
      add_forecast(report, advice);
    } else {
      report.figures.push_back(reported_figure(results_));
      report.charts = simulated_charts(*scenario_, charted_targets(results_), workers_->progress);
    }
    if (advice) add_advice(report, *advice, arguments);
    return report;
  }

 private:
  void add_forecast(Report& report, const std::optional<Advice>& advice) const {
    std::optional<Forecast> remedied;
    if (advice && !advice->advice.empty())
      remedied =
          forecast(applied(*scenario_, advice->advice.front()), {.to = scenario_->horizon, .capacities = capacities_});
    for (const TargetFigures* target : charted_targets(results_)) {
      report.charts.push_back(forecast_chart(*scenario_, forecast_->target(target->name),
                                             remedied ? &remedied->target(target->name) : nullptr));
    }
    Report::List& rough = report.lists.emplace_back(Report::List{"Where the forecast is rough"});
    for (const std::string& approximation : forecast_->approximations) rough.items.push_back({approximation});
  }

  const Scenario* scenario_;
  Method method_;
  const Workers* workers_;
  CapacityCache capacities_;
  std::optional<Forecast> forecast_;
  Results results_;
};

inline AdviceOptions advice_options(const ReportOptions& options) {
  return {.workers = options.workers, .method = options.method};
}

inline Report scenario_report(Scenario scenario, const ReportOptions& options, const std::string& arguments) {
  ReportedRun run{scenario, options.method, options.workers};
  std::optional<Advice> advice;
  if (options.advice && run.lagged()) advice = advise(scenario, advice_options(options));
  if (advice && advice->deferred > Duration{}) {
    // The advice does not count lag that is deferred on purpose, and the header must agree with it.
    scenario.lag_threshold = advice->lag_threshold;
    run = {scenario, options.method, options.workers};
  }
  Report report = run.report(advice, arguments);
  report.subject = subject_of(options);
  return report;
}

inline Report monitoring_report(const Observations& observations, const Diagnosis& diagnosis,
                                const std::vector<UnreadLine>& unread, std::size_t unread_count,
                                const ReportOptions& options) {
  Report report = live_report(observations, diagnosis, unread, unread_count);
  report.subject = subject_of(options);

  if (report.charts.empty()) report.explanation = "There is no chart: no lag was read twice at known times.";
  if (diagnosis.cause != QueueCause::backlog) return report;
  Report::List& remedies =
      report.lists.emplace_back(Report::List{"Ranked remedies", Report::List::Style::plain,
                                             "They need a model. Give the parameter files together with this output."});
  if (const std::string arguments = arguments_of(options); !arguments.empty())
    remedies.items = {
        {.code = {{"lagline advise dirprm/*.prm" + arguments, "With dirprm as the folder of the parameter files"}}}};
  return report;
}

/// Puts what was measured before what the fitted model expects: the header tells of now, and the model of what helps.
inline Report with_readings(Report model, Report live) {
  for (Report::Chart& chart : model.charts) {
    chart.title += ", as the fitted model expects it";
    for (Report::Series& series : chart.series) series.predicted = true;
  }
  live.basis += join({", and a ", model.method, " of a model fitted to it"});
  live.method = model.method;
  live.explanation = model.explanation;
  if (model.first_step) live.first_step = model.first_step;
  live.warnings.insert(live.warnings.end(), model.warnings.begin(), model.warnings.end());
  live.charts.insert(live.charts.begin(), model.charts.begin(), model.charts.end());
  live.lists.insert(live.lists.begin(), model.lists.begin(), model.lists.end());
  return live;
}

inline Report incident_report(const IncidentFiles& files, const DiagnosisOptions& diagnosing,
                              const ReportOptions& options) {
  std::optional<Advice> advice;
  Calibration fit;
  if (options.advice) {
    Incident incident = advise(files.measurements, *files.model, advice_options(options), {.diagnosis = diagnosing});
    fit = std::move(incident.calibration);
    if (!incident.advice.stage.empty()) advice = std::move(incident.advice);
  } else {
    fit = calibrate(*files.model, files.measurements, {.diagnosis = diagnosing});
  }
  if (advice) fit.scenario.lag_threshold = advice->lag_threshold;
  if (advice && !advice->advice.empty()) {
    // The chart goes on until the first remedy has caught up, whatever the model's own horizon.
    const Duration cured = advice->advice.front().caught_up_at.value_or(Duration{});
    fit.scenario.horizon =
        std::max(fit.scenario.horizon, Duration{std::chrono::ceil<std::chrono::minutes>(1.1 * cured)});
  }
  Report report = ReportedRun{fit.scenario, options.method, options.workers}.report(advice, "");
  Report::List& fitting =
      report.lists.emplace_back(Report::List{"How the model was fitted", Report::List::Style::folded});
  for (const auto& remark : fit.remarks) fitting.items.push_back({remark});
  if (fit.diagnosis) {
    Report live = live_report(files.measurements.observations, *fit.diagnosis, files.unread, files.unread_count);
    report = with_readings(std::move(report), std::move(live));
  }
  report.subject = subject_of(options);
  return report;
}

}  // namespace detail::report

LAGLINE_INLINE Report report_of(const Scenario& scenario, const ReportOptions& options) {
  return detail::report::scenario_report(scenario, options, detail::report::arguments_of(options));
}

LAGLINE_INLINE Report report_of(const MonitoringOutput& output, const DiagnosisOptions& diagnosing,
                                const ReportOptions& options) {
  return detail::report::monitoring_report(output.observations, diagnose(output.observations, diagnosing),
                                           output.unread, output.unread_count, options);
}

LAGLINE_INLINE Report report_of(const IncidentFiles& files, const DiagnosisOptions& diagnosing,
                                const ReportOptions& options) {
  namespace parts = detail::report;
  if (!files.model) {
    const Observations& observations = files.measurements.observations;
    return parts::monitoring_report(observations, diagnose(observations, diagnosing), files.unread, files.unread_count,
                                    options);
  }

  if (!files.measurements.empty()) return parts::incident_report(files, diagnosing, options);
  return parts::scenario_report(*files.model, options, files.imported ? "" : parts::arguments_of(options));
}

}  // namespace lagline::io

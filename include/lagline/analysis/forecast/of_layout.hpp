#pragma once

#include <algorithm>
#include <memory>

#include <lagline/analysis/forecast/figures.hpp>
#include <lagline/pipeline/layout/build.hpp>

namespace lagline {
// Only declared, since `forecast.hpp` brings in the definitions that need this header.
struct ForecastOptions;
}  // namespace lagline

namespace lagline::detail {

/// A scenario's layout under the faults that hold at `time`. If none does, it is the `healthy` one.
inline std::shared_ptr<const LayoutData> layout_at(const Scenario& scenario, std::shared_ptr<const LayoutData> healthy,
                                                   Duration time) {
  if (std::ranges::none_of(scenario.faults, [&](const Fault& fault) { return fault.covers(time); })) return healthy;
  return std::make_shared<const LayoutData>(build_layout(scenario, scenario.faults, time));
}

/// How much of a forecast is worked out.
enum class Extent {
  whole,
  /// For searches, which compare many forecasts and show few. The lags and the stages' figures are the same, but there
  /// are no phases, conflicts or assumptions, no finding but lost redo, and no note of a fragile stage.
  lag
};

/// A forecast, and what it took.
struct CostedForecast {
  Forecast figures;
  Duration cost{};  ///< Roughly the processor time, capacity trials aside. It is counted, so it is the same every time.
};

/// For the library's own analyses. `layout` is the scenario's, with the backlogs to start from.
CostedForecast forecast_layout(const Scenario& scenario, const std::shared_ptr<const LayoutData>& layout,
                               const ForecastOptions& options, Extent extent);

}  // namespace lagline::detail

// The calls on monitoring output whose speed matters, as in models.cpp.
#include <lagline/analysis/lag_history.hpp>
#include <lagline/analysis/monitor.hpp>
#include <lagline/io/monitoring.hpp>

namespace lagline::cli::optimised {

auto* read_monitoring = io::read_monitoring;
auto* diagnose = lagline::diagnose;
auto* lag_history = lagline::lag_history;

}  // namespace lagline::cli::optimised

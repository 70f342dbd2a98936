#pragma once

#include <lagline/core/quantities.hpp>

/// Little's law: count = rate × time. It holds for any distribution and any order of service, in any part of a system
/// whose backlog neither grows nor shrinks.
namespace lagline::queueing {

/// How many are inside on average, if they arrive at `rate` and each stays for `time`.
constexpr double little_count(TxnRate rate, Duration time) { return rate * time; }

/// How long each stays on average, if they arrive at `rate` and `count` are inside. An empty system takes no time.
constexpr Duration little_time(TxnRate rate, double count) { return Duration{count == 0 ? 0 : count / rate.count()}; }

/// The rate at which they pass, if `count` are inside and each stays for `time`. An empty system passes nothing.
constexpr TxnRate little_rate(double count, Duration time) { return TxnRate{count == 0 ? 0 : count / time.count()}; }

}  // namespace lagline::queueing

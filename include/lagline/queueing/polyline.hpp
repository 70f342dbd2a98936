#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <span>
#include <vector>

#include <lagline/core/error.hpp>

namespace lagline::queueing {

/// A function of time that is straight between its points and level beyond them. Two points at one time make a jump.
/// Without points it is zero.
class Polyline {
 public:
  struct Point {
    double time;
    double value;
  };

  struct Span {
    double from;
    double to;
  };

  Polyline() = default;
  Polyline(std::initializer_list<Point> points) {
    points_.reserve(points.size());
    for (const Point& point : points) add(point.time, point.value);
  }

  /// Appends a point, in place of the last if that adds nothing. Throws `Error` if it goes back or is not finite.
  void add(double time, double value) {
    if (!std::isfinite(time + value) || (!points_.empty() && time < points_.back().time)) {
      throw Error{"the points of a curve must be finite, and in order of time"};
    }
    if (!points_.empty() && points_.back().time == time && points_.back().value == value) return;
    if (points_.size() >= 2 && lies_between(points_.end()[-2], points_.back(), {time, value})) points_.pop_back();
    points_.push_back({time, value});
  }

  std::span<const Point> points() const { return points_; }

  /// The value at `time`: after the jump, if there is one.
  double at(double time) const { return towards(std::ranges::upper_bound(points_, time, {}, &Point::time), time); }
  double before(double time) const { return towards(std::ranges::lower_bound(points_, time, {}, &Point::time), time); }

  /// The first of its highest points.
  Point peak() const { return points_.empty() ? Point{} : *std::ranges::max_element(points_, {}, &Point::value); }

  /// The part from `from` to `to`, with a point at each.
  Polyline between(double from, double to) const {
    Polyline part{{from, at(from)}};
    auto point = std::ranges::upper_bound(points_, from, {}, &Point::time);
    for (; point != points_.end() && point->time < to; ++point) part.add(point->time, point->value);
    part.add(to, before(to));
    return part;
  }

  /// Where it is above `level`, from its first point to its last.
  std::vector<Span> above(double level) const {
    std::vector<Span> spans;
    for (std::size_t next = 1; next < points_.size(); ++next) {
      const Point& a = points_[next - 1];
      const Point& b = points_[next];
      if (std::max(a.value, b.value) <= level) continue;
      const auto crossing = [&] { return std::lerp(a.time, b.time, (level - a.value) / (b.value - a.value)); };
      const Span span{a.value > level ? a.time : crossing(), b.value > level ? b.time : crossing()};
      if (spans.empty() || spans.back().to < span.from) spans.push_back(span);
      spans.back().to = span.to;
    }
    return spans;
  }

  /// Calls `visit(time, a, b)` with both values on each side of every point of either curve, in order.
  friend void side_by_side(const Polyline& a, const Polyline& b, auto visit) {
    auto in_a = a.points_.begin();
    auto in_b = b.points_.begin();
    while (in_a != a.points_.end() || in_b != b.points_.end()) {
      const double time = std::min(a.time_of(in_a), b.time_of(in_b));
      visit(time, a.towards(in_a, time), b.towards(in_b, time));
      while (a.time_of(in_a) == time) ++in_a;
      while (b.time_of(in_b) == time) ++in_b;
      visit(time, a.towards(in_a, time), b.towards(in_b, time));
    }
  }

 private:
  using Cursor = std::vector<Point>::const_iterator;

  double time_of(Cursor point) const {
    return point == points_.end() ? std::numeric_limits<double>::infinity() : point->time;
  }

  double towards(Cursor next, double time) const {
    if (points_.empty()) return 0;
    if (next == points_.begin()) return next->value;
    const Point& last = *std::prev(next);
    if (next == points_.end()) return last.value;
    return std::lerp(last.value, next->value, (time - last.time) / (next->time - last.time));
  }

  static bool lies_between(const Point& a, const Point& middle, const Point& b) {
    if (a.time == b.time) return true;
    const double straight = std::lerp(a.value, b.value, (middle.time - a.time) / (b.time - a.time));
    return std::abs(straight - middle.value) <= 1e-12 * std::abs(middle.value);
  }

  std::vector<Point> points_;
};

inline Polyline operator+(const Polyline& a, const Polyline& b) {
  Polyline sum;
  side_by_side(a, b, [&](double time, double first, double second) { sum.add(time, first + second); });
  return sum;
}

inline Polyline operator-(const Polyline& a, const Polyline& b) {
  Polyline difference;
  side_by_side(a, b, [&](double time, double first, double second) { difference.add(time, first - second); });
  return difference;
}

/// The greater of two curves at each time.
inline Polyline upper(const Polyline& a, const Polyline& b) {
  Polyline top;
  Polyline::Point last{};
  double lead = 0;
  side_by_side(a, b, [&](double time, double first, double second) {
    if (lead * (first - second) < 0 && time > last.time) {
      const double share = lead / (lead - (first - second));
      top.add(std::lerp(last.time, time, share), std::lerp(last.value, first, share));
    }
    top.add(time, std::max(first, second));
    last = {time, first};
    lead = first - second;
  });
  return top;
}

/// The greatest of any number.
inline Polyline upper(std::span<const Polyline> curves) {
  if (curves.size() <= 1) return curves.empty() ? Polyline{} : curves.front();
  return upper(upper(curves.first(curves.size() / 2)), upper(curves.subspan(curves.size() / 2)));
}

}  // namespace lagline::queueing

#include <vector>

#include <lagline/queueing/fluid.hpp>

#include "support/catch.hpp"

namespace lagline::test::fluid_queues {

using namespace queueing;

TEST_CASE("A backlog grows and drains at the difference of the rates") {
  CHECK(backlog_after(0, 1000_rows_per_s, 600_rows_per_s, 600s) == 240'000_rows);
  CHECK(backlog_after(100, 1000_rows_per_s, 2500_rows_per_s, 1s) == 0_rows);
  CHECK(drain_time(240'000, 1000_rows_per_s, 2500_rows_per_s) == 160s);
  CHECK(drain_time(1, 5_rows_per_s, 5_rows_per_s) == Duration{off});
  CHECK(drain_time(0, 5_rows_per_s, 5_rows_per_s) == 0s);
}

TEST_CASE("A fluid queue passes a burst on at its capacity, and a trickle as it comes") {
  // 2 rows a second for 100 s, and 300 at once at 10 s and at 100 s.
  const Polyline arrived{{0, 0}, {10, 20}, {10, 320}, {100, 500}, {100, 800}};
  const Polyline left = served(arrived, 12_rows_per_s);
  CHECK_THAT(left.at(10), WithinRel(20.0));
  CHECK_THAT(left.at(25), WithinRel(200.0));
  CHECK_THAT(left.at(70), WithinRel(440.0));
  CHECK_THAT(left.at(110), WithinRel(620.0));
  CHECK_THAT(left.at(1000), WithinRel(800.0));
  const auto busy = (arrived - left).above(0);
  REQUIRE(busy.size() == 2);
  CHECK_THAT(busy[0].to, WithinRel(40.0, 1e-9));
  CHECK_THAT(busy[1].to, WithinRel(125.0, 1e-9));
  CHECK(delayed(arrived, 5s).at(10) == 10);
  CHECK_THROWS_WITH(served(arrived, 0_rows_per_s), mentions("capacity"));
}

TEST_CASE("The upper of curves has their crossings and their jumps") {
  const std::vector<Polyline> curves{{{0, 0}, {10, 10}, {10, 0}}, {{0, 6}, {12, 0}}, {{20, 0}, {21, 3}}};
  const Polyline top = upper(curves);
  CHECK_THAT(top.at(4), WithinRel(4.0));
  CHECK_THAT(top.at(2), WithinRel(5.0));
  CHECK(top.before(10) == 10);
  CHECK_THAT(top.at(10), WithinRel(1.0, 1e-12));
  CHECK(top.at(50) == 3);
  CHECK(top.peak().time == 10);
  CHECK(top.between(11, 30).peak().value == 3);
  CHECK((curves[0] + curves[1]).at(6) == 9);
  CHECK(Polyline{}.at(1) == 0);
}

TEST_CASE("A curve refuses a point that goes back or is not a number") {
  Polyline curve{{1, 1}};
  CHECK_THROWS_WITH(curve.add(0, 1), mentions("in order of time"));
  CHECK_THROWS_WITH(curve.add(2, std::nan("")), mentions("finite"));
}

}  // namespace lagline::test::fluid_queues

#include <set>

#include <lagline/simulation/engine/calendar_queue.hpp>

#include "support/catch.hpp"
#include "support/dice.hpp"

namespace lagline::test::calendar {

struct Event {
  double time = 0;
  int name = 0;

  auto operator<=>(const Event&) const = default;
};

TEST_CASE("A calendar queue gives events in order, whatever their pace") {
  const auto seed = GENERATE(range(1U, end_of_seeds(1, 20)));
  CAPTURE(seed);
  Dice dice{seed};
  detail::CalendarQueue<Event> queue;
  std::multiset<Event> expected;
  double now = dice.one_of({0.0, -50.0, 1e9});
  int wrong = 0;
  for (int phase = 0; phase < 8; ++phase) {
    const double ahead = dice.one_of({0.0, 1e-9, 0.01, 1.0, 1e6});
    const double ties = dice.one_of({0.0, 0.1, 0.9});
    const auto size = dice.one_of<std::size_t>({1, 5, 300});
    for (int step = 0; step < 2000; ++step) {
      if (dice.chance(expected.size() < size ? 0.8 : 0.2) || expected.empty()) {
        const double span = dice.chance(0.01) ? 1000 * ahead : ahead;
        const Event event{now + (dice.chance(ties) ? span : dice.between(0, span)), dice.whole(0, 50)};
        queue.push(event);
        expected.insert(event);
        continue;
      }
      const Event first = expected.extract(expected.begin()).value();
      now = first.time;
      wrong += queue.earliest() == now && queue.top() == first && queue.pop() == first ? 0 : 1;
    }
  }
  CHECK(wrong == 0);
  CHECK(queue.size() == expected.size());
}

}  // namespace lagline::test::calendar

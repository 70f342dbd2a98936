#include <sstream>

#include <lagline/core/units.hpp>

#include "support/catch.hpp"

namespace lagline::test::units {

static_assert(std::convertible_to<int, Rows> && std::convertible_to<RowRate, Throughput>);
static_assert(!std::convertible_to<double, RowRate> && !std::convertible_to<TxnRate, RowRate>);
static_assert(!std::convertible_to<TxnRate, Throughput> && !std::convertible_to<double, Throughput>);
static_assert(!std::convertible_to<int, Size> && !std::convertible_to<Duration, Size>);
static_assert(200_txn_per_s * 5_rows == 1000_rows_per_s);
static_assert(1000_rows / 400_rows_per_s == 2500ms);
static_assert(Throughput{100_Mbit_per_s}.rows(500_B) == 25'000_rows_per_s);
static_assert(ArrivalRate{1_MB_per_s}.txns(5, 100_B) == 2000_txn_per_s);

TEST_CASE("A quantity is read with its unit") {
  CHECK(parse<Duration>("1.5 h") == 5400s);
  CHECK(parse<Duration>(" 20min ") == 1200s);
  CHECK(parse<Duration>("off") == Duration{off});
  CHECK(parse<Throughput>("100 Mbit/s") == Throughput{12.5_MB_per_s});
  CHECK(parse<Throughput>("7200 rows/h") == Throughput{2_rows_per_s});
  CHECK(parse<ArrivalRate>("120 txn/min") == ArrivalRate{2_txn_per_s});
  CHECK(parse<Size>("4 MiB") == Size{4'194'304_B});
  CHECK(parse<TxnSize>("10_000") == TxnSize{10'000});
  CHECK(parse<int>("16") == 16);
}

TEST_CASE("A quantity that could mean two things is refused") {
  CHECK_THROWS_WITH(parse<Size>("50000"), mentions("has no unit"));
  CHECK_THROWS_WITH(parse<Duration>("5 rows"), mentions("wrong unit"));
  CHECK_THROWS_WITH(parse<Duration>("1,500 s"), mentions("decimals or thousands"));
  CHECK_THROWS_WITH(parse<Throughput>("100 Mb/s"), mentions("unknown unit 'Mb/s'"));
  CHECK_THROWS_WITH(parse<Throughput>("200 txn/s"), mentions("wrong unit"));
  CHECK_THROWS_WITH(parse<int>("2.5"), mentions("whole number"));
  for (const char* text : {"", "nan s", "inf s", "1e999 s", "1e308 d", "soon"}) {
    CHECK_THROWS_WITH(parse<Duration>(text), mentions("not a finite number"));
  }
}

TEST_CASE("A quantity prints with its unit") {
  CHECK(to_string(823.33s) == "823.3 s");
  CHECK(to_string(0.0196s) == "19.6 ms");
  CHECK(to_string(3h) == "3 h");
  CHECK(to_string(100_Mbit_per_s) == "12.5 MB/s");
  std::ostringstream out;
  out << 60'000.4_rows << ", " << Throughput{1800_rows_per_s};
  CHECK(out.str() == "60000 rows, 1800 rows/s");
}

}  // namespace lagline::test::units

#pragma once

#include <limits>
#include <optional>
#include <string_view>
#include <vector>

#include <lagline/stages/applying.hpp>

namespace lagline {

/// Mappers feed a pool of appliers, and transactions on one key keep their order.
struct Parallel {
  static constexpr std::string_view mode_name = "parallel";

  int appliers = 4;
  Throughput apply{};
  Duration commit_cost{};
  int lookahead = 10'000;
  Dispatch dispatch = Dispatch::lookahead;
  CommitOrder commit_order = CommitOrder::dependent;
  Size chunk_size = off;
  TxnSize split_trans_recs = off;
  double dependent_pieces = 0;
  double service_scv = 0;
  BatchSql batchsql{};
  int mappers = 2;
  Throughput read = off;
  std::optional<int> min_appliers{};
  std::optional<int> max_appliers{};
  Assumable<Duration> scale_interval = assume(Duration{5});

  Service service(const TxnClass& txns) const {
    return detail::apply_service(*this, txns, detail::starting_appliers(*this));
  }
  std::optional<Service> reading(const TxnClass& /*txns*/) const { return detail::read_service(read, mappers); }
  void check() const { detail::check_pool(*this); }

  Schedule schedule() const {
    Schedule rules = detail::pool_schedule(*this);
    rules.split_above = detail::as_size(split_trans_recs);
    rules.dependent_pieces = dependent_pieces;
    rules.barrier_above = chunk_size;
    return rules;
  }

  Settings settings() {
    return Settings{
               Setting{"appliers", &appliers, detail::applier_counts, "How many appliers", "APPLY_PARALLELISM"}
                   .as_documented(),
               {"chunk_size", &chunk_size, Range::limit(), "A larger transaction is a barrier", "CHUNK_SIZE"},
               {"split_trans_recs", &split_trans_recs, detail::piece_sizes,
                "A larger transaction is cut into pieces that commit apart", "SPLIT_TRANS_RECS"},
               {"dependent_pieces", &dependent_pieces, Range::share(), "The share of pieces that wait for the last"},
               Setting{"mappers", &mappers, Range::between(1, 100), "How many read the trail", "MAP_PARALLELISM"}
                   .as_documented()} +
           detail::apply_settings(*this) + detail::pool_settings(*this);
  }
};

/// The database's own apply servers. A transaction above `eager_size` runs alone, and is assumed not to be batched.
struct Integrated {
  static constexpr std::string_view mode_name = "integrated";

  int appliers = 4;
  Throughput apply{};
  Duration commit_cost{};
  int lookahead = 10'000;
  Dispatch dispatch = Dispatch::lookahead;
  CommitOrder commit_order = CommitOrder::dependent;
  TxnSize eager_size = off;
  Rows grouptransops = 0;
  double service_scv = 0;
  BatchSql batchsql{};
  Throughput read = off;
  std::optional<int> min_appliers{};
  std::optional<int> max_appliers{};
  Assumable<Duration> scale_interval = assume(Duration{5});
  Bytes max_sga_size{1e9};

  Service service(TxnClass txns) const {
    if (txns.rows > eager_size.rows(txns.row_bytes)) txns.batchable = 0;
    return detail::apply_service(*this, txns, detail::starting_appliers(*this));
  }
  std::optional<Service> reading(const TxnClass& /*txns*/) const { return detail::read_service(read); }
  Bytes pool_demand() const { return max_sga_size; }
  void check() const { detail::check_pool(*this); }

  Schedule schedule() const {
    Schedule rules = detail::pool_schedule(*this);
    rules.barrier_above = detail::as_size(eager_size);
    rules.by_thread = max_appliers.value_or(appliers) == 1 && grouptransops > Rows{0};
    rules.group_rows = rules.by_thread ? grouptransops.count() : 0;
    return rules;
  }

  Settings settings() {
    return Settings{{"appliers", &appliers, detail::applier_counts, "How many apply servers", "PARALLELISM"},
                    {"eager_size", &eager_size, Range::limit(), "A larger transaction is a barrier", "EAGER_SIZE"},
                    detail::grouping_setting(&grouptransops),
                    Setting{"max_sga_size", &max_sga_size, Range::non_negative(),
                            "Its share of the Target's Streams pool", "MAX_SGA_SIZE"}
                        .as_documented()} +
           detail::apply_settings(*this) + detail::pool_settings(*this);
  }
};

/// Threads that each keep trail order and know nothing of each other's keys. Without `threads`, every table is spread
/// over all of them; with it, a table that is not listed goes to the first.
struct Coordinated {
  static constexpr std::string_view mode_name = "coordinated";

  int appliers = 1;
  Throughput apply{};
  Duration commit_cost{};
  std::vector<ThreadRange> threads{};
  Rows grouptransops = 0;
  TxnSize maxtransops = off;
  double service_scv = 0;
  BatchSql batchsql{};
  Throughput read = off;

  Service service(const TxnClass& txns) const { return detail::apply_service(*this, txns, appliers); }
  std::optional<Service> reading(const TxnClass& /*txns*/) const { return detail::read_service(read); }

  Schedule schedule() const {
    // Each thread reads the trail by itself, so none holds up another.
    return {.lookahead = std::numeric_limits<int>::max(),
            .split_above = detail::as_size(maxtransops),
            .by_thread = true,
            .threads = threads,
            .group_rows = grouptransops.count()};
  }

  void check() const {
    for (const ThreadRange& range : threads) {
      const int last = range.last.value_or(range.first);
      if (last < range.first) detail::fail("threads", {"a range ends before it starts"});
      if (last > appliers) detail::fail("threads", {"thread ", std::to_string(last), " is above appliers"});
    }
  }

  Settings settings() {
    return Settings{{"appliers", &appliers, detail::applier_counts, "How many threads", "MAXTHREADS"},
                    {"threads", &threads, {}, "Which threads take which tables", "THREAD, THREADRANGE"},
                    detail::grouping_setting(&grouptransops),
                    detail::cutting_setting(&maxtransops)} +
           detail::apply_settings(*this);
  }
};

/// One applier, in trail order.
struct Classic {
  static constexpr std::string_view mode_name = "classic";

  int appliers = 1;
  Throughput apply{};
  Duration commit_cost{};
  Rows grouptransops = 0;
  TxnSize maxtransops = off;
  double service_scv = 0;
  BatchSql batchsql{};
  Throughput read = off;

  Service service(const TxnClass& txns) const { return detail::apply_service(*this, txns, 1); }
  std::optional<Service> reading(const TxnClass& /*txns*/) const { return detail::read_service(read); }

  Schedule schedule() const {
    const bool groups = grouptransops > Rows{0};
    return {.dispatch = groups ? Dispatch::lookahead : Dispatch::in_order,
            .split_above = detail::as_size(maxtransops),
            .by_thread = groups,
            .group_rows = grouptransops.count()};
  }

  void check() const {
    if (appliers != 1) detail::fail("appliers", {"a classic Replicat has one; choose another mode for more"});
  }

  Settings settings() {
    return Settings{{"appliers", &appliers, detail::applier_counts, "Always 1"},
                    detail::grouping_setting(&grouptransops),
                    detail::cutting_setting(&maxtransops)} +
           detail::apply_settings(*this);
  }
};

}  // namespace lagline

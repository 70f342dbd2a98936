#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <utility>
#include <vector>

#include <lagline/core/config.hpp>
#include <lagline/core/transaction.hpp>

namespace lagline::detail {

inline constexpr std::size_t block_size = 256;

/// As `std::max` and `std::min`, for hot loops. Those give references, of which g++ often makes a branch.
constexpr double later(double a, double b) { return a > b ? a : b; }
constexpr double earlier(double a, double b) { return a < b ? a : b; }

/// An integer that sorts as `time` does. Comparing integers takes a third of the time of comparing doubles.
constexpr std::int64_t rank_of(double time) {
  const auto bits = std::bit_cast<std::int64_t>(time);
  return bits < 0 ? bits ^ std::numeric_limits<std::int64_t>::max() : bits;
}

/// The inverse of `rank_of`.
constexpr double time_of_rank(std::int64_t rank) { return std::bit_cast<double>(rank_of(std::bit_cast<double>(rank))); }

/// Blocks that logs have given back. The last one in is the first out, so it is still in the cache. A copy is empty.
class BlockPool {
 public:
  BlockPool() = default;
  BlockPool(const BlockPool& /*other*/) {}
  BlockPool(BlockPool&&) = default;
  BlockPool& operator=(const BlockPool& other) { return *this = BlockPool{other}; }
  BlockPool& operator=(BlockPool&&) = default;
  ~BlockPool() = default;

  std::vector<Txn> take() {
    if (spare_.empty()) return std::vector<Txn>(block_size);
    std::vector<Txn> block = std::move(spare_.back());
    spare_.pop_back();
    return block;
  }

  void give(std::vector<Txn> block) {
    if (spare_.size() < most_spare) spare_.push_back(std::move(block));
  }

 private:
  static constexpr std::size_t most_spare = 4096;

  std::vector<std::vector<Txn>> spare_;
};

/// A place in a log, with all rows before it.
struct LogPosition {
  std::uint64_t position = 0;
  double rows = 0;
};

/// The transactions that one station has written, in order of `ready`: a trail, or the queue between two steps of a
/// process. Positions count from the start of the run, and never move. Blocks that all readers have passed are freed.
class TxnLog {
 public:
  /// Appends to a log. It keeps its position in registers, and updates the log when it is destroyed.
  class Writer {
   public:
    Writer(TxnLog& log, BlockPool& pool)
        : log_{&log},
          pool_{&pool},
          limit_{log.end_ >= log.room_end_ ? log.extend(pool) : log.limit()},
          next_{limit_ - (log.room_end_ - log.end_)},
          rows_{log.rows_} {}
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;
    ~Writer() {
      log_->end_ = log_->room_end_ - static_cast<std::uint64_t>(limit_ - next_);
      log_->rows_ = rows_;
    }

    /// How many can be `put`; at first, at least one.
    std::size_t room() const { return static_cast<std::size_t>(limit_ - next_); }

    void put(const Txn& txn, double ready) {
      const Txn copy = txn;
      *next_ = copy;
      next_++->ready = ready;
      rows_ += copy.rows;
    }

    /// Appends `txn` if it is `kept`, without a branch that the processor could mispredict.
    void put_if(bool kept, const Txn& txn) {
      *next_ = txn;
      next_ += kept ? 1 : 0;
      rows_ += txn.rows * static_cast<double>(static_cast<int>(kept));
    }

    void push(const Txn& txn, double ready) {
      if (next_ == limit_) [[unlikely]] {
        limit_ = log_->extend(*pool_);
        next_ = limit_ - block_size;
      }
      put(txn, ready);
    }

   private:
    TxnLog* log_;
    BlockPool* pool_;
    Txn* limit_;
    Txn* next_;
    double rows_;
  };

  TxnLog() = default;
  TxnLog(const TxnLog&) = default;
  TxnLog(TxnLog&&) = default;
  TxnLog& operator=(const TxnLog&) = default;
  TxnLog& operator=(TxnLog&&) = default;
  virtual ~TxnLog() = default;

  /// The first position that is still stored.
  std::uint64_t begin() const { return begin_; }
  std::uint64_t end() const { return end_; }
  /// All rows that were ever written.
  double rows() const { return rows_; }
  LogPosition mark() const { return {end_, rows_}; }

  const Txn& operator[](std::uint64_t position) const {
    fetch(position);
    assert(begin_ <= position && position < end_ && "a transaction that is read must be stored");
    return block_at(position).txns[position % block_size];
  }

  /// The transaction at `position`, or null if the log ends before it.
  const Txn* find(std::uint64_t position) const {
    fetch(position);
    return position < end_ ? &(*this)[position] : nullptr;
  }

  /// The transactions that lie side by side in memory from `position` on; empty at the end.
  std::span<const Txn> run(std::uint64_t position) const {
    fetch(position);
    return stored_run(position, end_);
  }

  /// The part of that run which has arrived by `until`.
  std::span<const Txn> run_until(std::uint64_t position, double until) const {
    const std::span<const Txn> txns = run(position);
    if (txns.empty() || txns.back().ready <= until) return txns;
    return {txns.begin(), std::ranges::upper_bound(txns, until, {}, &Txn::ready)};
  }

  /// Calls `take` on at most `most` of `txns`, the run at `position`, which it moves on, until one is refused. True if
  /// there may be more. A hot loop gets its run before it starts any sum and then calls nothing, so that its sums stay
  /// in registers.
  bool take_run(std::span<const Txn> txns, std::uint64_t& position, std::size_t most, auto take) const {
    const Txn* const end = txns.data() + std::min(txns.size(), most);
    const Txn* next = txns.data();
    while (next != end && take(*next)) ++next;
    position += static_cast<std::uint64_t>(next - txns.data());
    return next == end && position < end_;
  }

  /// Calls `take` on each transaction from `position` on, until it refuses one. Gives that one's position.
  std::uint64_t consume(std::uint64_t position, auto take) const {
    while (take_run(run(position), position, block_size, std::ref(take))) {
    }
    return position;
  }

  /// Commit times will not rise along it, so each block must note its earliest.
  void expect_disorder() { in_commit_order_ = false; }
  bool in_commit_order() const { return in_commit_order_; }

  /// The earliest commit among the stored positions from `position` up to `stop` that is `wanted`, if it is before
  /// `earliest`.
  double earliest_commit(std::uint64_t position, std::uint64_t stop, double earliest, const auto& wanted) const {
    for (auto txns = stored_run(position, stop); !txns.empty(); txns = stored_run(position += txns.size(), stop)) {
      if (block_at(position).earliest >= earliest) continue;
      for (const Txn& txn : txns) {
        if (txn.commit < earliest && wanted(txn)) earliest = txn.commit;
        if (in_commit_order_ && txn.commit >= earliest) return earliest;
      }
    }
    return earliest;
  }

  /// Whether no transaction after the stored ones can have committed before `time`.
  bool has_reached_commit(double time) const {
    return in_commit_order_ && end_ > begin_ && stored_run(end_ - 1, end_).front().commit >= time;
  }

  /// Frees the blocks before `position`, but for commits within `retain` of the last one read.
  void release(std::uint64_t position, double retain, BlockPool& pool) {
    for (; first_block() + block_size <= position; begin_ = first_block() + block_size) {
      if (retain > 0 && (*this)[first_block() + block_size - 1].commit >= (*this)[position - 1].commit - retain) return;
      pool.give(std::move(ring_[slot_of(begin_)].txns));
    }
  }

  /// Frees all, even a block that is not full.
  void release_all(BlockPool& pool) {
    release(end_, 0, pool);
    if (room_end_ > first_block()) pool.give(std::move(ring_[slot_of(begin_)].txns));
    room_end_ = first_block();
    begin_ = end_;
  }

  /// Takes back what has been written since `mark`, none of which may have been freed.
  void rewind(LogPosition mark, BlockPool& pool) {
    for (; room_end_ >= mark.position + block_size; room_end_ -= block_size)
      pool.give(std::move(ring_[slot_of(room_end_ - 1)].txns));
    if (room_end_ > begin_) ring_[slot_of(room_end_ - 1)].earliest = -infinity;
    end_ = mark.position;
    rows_ = mark.rows;
  }

 protected:
  static constexpr std::uint64_t never = ~std::uint64_t{0};

  /// A log that is written on demand has `fill` called before any position from `fill_from_` on is read.
  virtual void fill(std::uint64_t /*position*/) {}
  std::uint64_t fill_from_ = never;

 private:
  struct Block {
    std::vector<Txn> txns{};
    double earliest = -infinity;
  };

  void fetch(std::uint64_t position) const {
    if (position >= fill_from_) [[unlikely]]
      const_cast<TxnLog*>(this)->fill(position);
  }

  std::span<const Txn> stored_run(std::uint64_t position, std::uint64_t stop) const {
    stop = std::min(stop, end_);
    if (position >= stop) return {};
    assert(position >= begin_ && "a transaction that is read must be stored");
    const std::size_t offset = position % block_size;
    return {&block_at(position).txns[offset], std::min<std::size_t>(stop - position, block_size - offset)};
  }

  /// Where the block begins that holds the first stored position.
  std::uint64_t first_block() const { return begin_ - begin_ % block_size; }
  std::size_t slot_of(std::uint64_t position) const { return (position / block_size) & mask_; }
  const Block& block_at(std::uint64_t position) const { return ring_[slot_of(position)]; }
  Txn* limit() { return ring_[slot_of(end_)].txns.data() + block_size; }

  /// Adds a block, and gives its end.
  LAGLINE_HINT(noinline) Txn* extend(BlockPool& pool) {
    if (!in_commit_order_ && room_end_ > begin_) {
      Block& full = ring_[slot_of(room_end_ - 1)];
      full.earliest = std::ranges::min(full.txns, {}, &Txn::commit).commit;
    }
    if ((room_end_ - first_block()) / block_size == ring_.size()) {
      std::vector<Block> wider(2 * ring_.size());
      for (std::uint64_t at = first_block(); at < room_end_; at += block_size) {
        wider[(at / block_size) % wider.size()] = std::move(ring_[slot_of(at)]);
      }
      ring_ = std::move(wider);
      mask_ = ring_.size() - 1;
    }
    Block& block = ring_[slot_of(room_end_)] = {.txns = pool.take()};
    room_end_ += block_size;
    return block.txns.data() + block_size;
  }

  std::vector<Block> ring_ = std::vector<Block>(1);
  std::size_t mask_ = 0;
  std::uint64_t begin_ = 0;
  std::uint64_t end_ = 0;
  std::uint64_t room_end_ = 0;
  double rows_ = 0;
  bool in_commit_order_ = true;
};

}  // namespace lagline::detail

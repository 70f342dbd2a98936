#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <lagline/simulation/detail/applier_pool.hpp>
#include <lagline/simulation/detail/jobs.hpp>
#include <lagline/simulation/detail/key_chains.hpp>
#include <lagline/simulation/detail/server.hpp>

namespace lagline::detail {

/// Hands transactions to appliers, for every Replicat mode.
///
/// Two things are put off, which changes no result. A transaction is admitted to the window only when an applier could
/// take it, so a backlog stays in the trail. And while no job waits for another, a finished job is committed (at its
/// true time) only when its applier is needed, so the common case has no branch that depends on chance.
class Scheduler final : public Cloned<Scheduler, Server> {
 public:
  void configure(const Seat& seat, double now) override {
    const Schedule& schedule = seat.station->schedule;
    const int before = appliers_.count();
    appliers_.configure(schedule, seat.station->servers, now, all_work(seat, now));
    retime(seat, now);
    clock_ = now;
    lookahead_ = static_cast<std::size_t>(schedule.lookahead);
    in_order_ = schedule.dispatch == Dispatch::in_order;

    // Work that was admitted under another order must end before any under the new one begins.
    next_order_ = {schedule.commit_order == CommitOrder::source, schedule.by_thread, schedule.group_rows};
    alone_ = alone_ || next_order_ != order_ || (order_.by_thread && before != appliers_.count());
    if (unfinished() == 0) open_window();
    count_appliers();
  }

  void advance(const Seat& seat, double until) override {
    const Mark left = seat.out->mark();
    while (appliers_.next_tick() <= until) {
      const double tick = appliers_.next_tick();
      run(seat, tick);
      appliers_.tick(seat.station->schedule, all_work(seat, tick));
      clock_ = tick;
      count_appliers();
    }
    run(seat, until);
    if (few_inside(seat, left) && pass_over(seat, until)) return;
    recount(seat, left, until, [](std::uint64_t /*position*/, double /*time*/) { return 0.0; });
  }

  void visit_held(const Seat& /*seat*/, double now, const Visitor& visit) const override {
    cutter_.wholes().for_each([&](const Cutter::Whole& whole) { visit(whole.txn, false); });
    jobs_.for_each([&](const Job& job) {
      if (job.whole == no_index)
        visit(job.txn, job.finish - now < rules_[job.txn].commit * slowness_ || job.finish <= now);
    });
  }

  double last_piece_committed() const { return cutter_.last_commit(); }
  std::uint64_t held(const Seat& seat) const override { return cursor() - skipped_.position - seat.out->end(); }
  int servers() const override { return appliers_.count(); }
  double server_time(double /*since*/, double now) const override { return appliers_.time(now); }
  double backlog(const Seat& seat, double /*now*/) const override { return whole_backlog(seat); }

  double work_in_progress(const Seat& /*seat*/, double now) const override {
    double work = 0;
    for (const auto& entry : running_.all()) work += std::min(now, paused_since_) - jobs_[entry.job].started;
    return work;
  }

  void reset_statistics(const Seat& seat, double now) override {
    earlier_work_ = all_work(seat, now);
    Server::reset_statistics(seat, now);
    appliers_.reset(now);
  }

  void for_each_running(auto visit) const {
    for (const auto& entry : running_.all()) visit(jobs_[entry.job].txn);
  }

  double next_event(const Seat& seat, double /*now*/) const override {
    return std::min({running_.next_finish(), admission_time(next_in_trail(seat)), appliers_.next_tick()});
  }

  double demand(const Seat& /*seat*/, double /*now*/) const override {
    return paused() ? 0 : static_cast<double>(running_.size());
  }

  void set_speed(const Seat& /*seat*/, double now, double speed) override {
    const double ratio = 1 / speed / slowness_;
    if (ratio == 1) return;
    slowness_ = 1 / speed;
    for (auto& entry : running_.all()) jobs_[entry.job].finish = entry.finish = now + (entry.finish - now) * ratio;
  }

 private:
  struct Order {
    bool as_source = false;
    bool by_thread = false;
    double group_rows = 0;
    bool operator==(const Order&) const = default;
  };

  static constexpr std::uint64_t thread_keys = std::uint64_t{2} << 62U;
  static constexpr std::uint64_t piece_keys = std::uint64_t{1} << 62U;

  bool paused() const { return paused_since_ < infinity; }
  std::size_t occupied() const { return running_.size() + finished_.size(); }
  double all_work(const Seat& seat, double now) const { return earlier_work_ + work(seat, now); }

  void count_appliers() { places_ = paused() ? 0 : static_cast<std::size_t>(appliers_.count()); }

  void open_window() {
    alone_ = false;
    order_ = next_order_;
  }

  void run(const Seat& seat, double until) {
    const bool calls = rules_.keyed() || rules_.vary();
    do {
      while (plain() && (calls ? run_plain<true>(seat, until) : run_plain<false>(seat, until))) {
      }
    } while (run_events(seat, until));
  }

  /// Whether nothing but a free applier and its keys decides when the next ordinary transaction starts.
  bool plain() const {
    return waiting_ == 0 && !alone_ && !order_.as_source && !order_.by_thread && places_ > 0 &&
           running_.size() <= places_ && places_ <= lookahead_ && slowness_ == 1 && cutter_.wholes().size() == 0;
  }

  /// The steps of `run_events` in the one order that they can take while `plain` holds. Without `Calls`, no transaction
  /// has a key or a drawn factor, and the loop keeps all in registers.
  template <bool Calls>
  [[gnu::noinline, gnu::flatten]] bool run_plain(const Seat& seat, double until) {
    jobs_.reserve(std::min(places_ - running_.size(), block_size));
    running_.reserve(block_size);
    Spool::Writer out = seat.writer();
    const Rules::View rules = rules_.view();
    Tally tally = tally_;
    double clock = clock_;
    const bool more = seat.in->take_run(cursor(), out.room(), [&](const Txn& txn) {
      const Rule& rule = rules[txn];
      if (txn.ready > until || txn.rows > rule.ordinary_rows) return false;
      Index index = no_index;
      if (running_.size() < places_) {
        index = jobs_.take_reserved();
      } else {
        const double finish = running_.first().finish;
        if (finish > until) return false;
        clock = clock > finish ? clock : finish;
        index = running_.pop();
        tally.add(jobs_[index].txn, jobs_[index].started, finish);
        out.put(jobs_[index].txn, finish);
        ++next_commit_;
      }
      clock = clock > txn.ready ? clock : txn.ready;
      Job& job = enter(index, txn);
      if (Calls && rule.keyed && !join_keys(seat, index, clock)) {
        ++waiting_;
        return false;
      }
      job.started = clock;
      job.finish = clock + (Calls ? rule.time(txn.rows, txn) : rule.service(txn.rows));
      running_.put(job.finish, index);
      return true;
    });
    cursor() += waiting_;  // the one that must wait for its key has been taken in
    clock_ = clock;
    tally_ = tally;
    return more;
  }

  /// Takes events in order of time. True if it stops early, because `run_plain` can go on.
  [[gnu::flatten]] bool run_events(const Seat& seat, double until) {
    Spool::Writer out = seat.writer();
    for (const Txn* next = next_in_trail(seat);;) {
      const double admission = admission_time(next);
      const double finish = running_.next_finish();
      const bool gathering = order_.group_rows > 0 && admission <= clock_;
      if (!ready_.empty() && finish > clock_ && !gathering && may_start_oldest()) {
        --waiting_;
        start(ready_.pop());
      } else if (admission <= until && (lazy() || admission < finish)) {
        const Txn& txn = cutter_.cutting() ? cutter_.current() : *next;
        const Rule& rule = rules_[txn];
        if (plain() && txn.rows <= rule.ordinary_rows) return true;
        clock_ = admission;
        cursor() += cutter_.cutting() ? 0U : 1U;
        admit(seat, txn, rule);
        next = next_in_trail(seat);
      } else if (finish <= until) {
        do complete(out);
        while (running_.next_finish() <= clock_);
      } else {
        return false;
      }
    }
  }

  const Txn* next_in_trail(const Seat& seat) const {
    return cursor() < seat.in->end() ? &(*seat.in)[cursor()] : nullptr;
  }
  bool lazy() const { return waiting_ == 0 && !order_.as_source && order_.group_rows == 0; }
  std::size_t unfinished() const { return next_admitted_ - next_commit_; }

  /// When the next transaction or piece can enter the window, unless something ends before then.
  double admission_time(const Txn* next) const {
    if (occupied() >= places_ || (in_order_ && waiting_ > 0)) return infinity;
    if (cutter_.cutting()) next = &cutter_.current();
    if (next == nullptr) return infinity;
    const Rule& rule = rules_[*next];
    const double rows = cutter_.cutting() ? cutter_.next_rows() : std::min(next->rows, rule.split_above);
    const std::size_t window = alone_ || rows > rule.barrier_above ? 1 : lookahead_;
    return unfinished() < window ? std::max(clock_, next->ready) : infinity;
  }

  /// After the count has fallen, the oldest unfinished job may start though no applier is free.
  bool may_start_oldest() const {
    if (occupied() < places_) return true;
    if (paused() || ready_.oldest() > next_commit_)
      return false;  // the oldest has no more before it than have committed
    for (const auto& entry : running_.all()) {
      if (jobs_[entry.job].order < ready_.oldest()) return false;
    }
    return true;
  }

  Job& enter(Index index, const Txn& txn) {
    Job& job = jobs_[index];
    job.txn = txn;
    job.order = next_admitted_++;
    return job;
  }

  void admit(const Seat& seat, const Txn& txn, const Rule& rule) {
    const Index index = jobs_.take();
    Job& job = enter(index, txn);
    if (!cutter_.cutting() && txn.rows > rule.split_above) cutter_.begin(txn, rule.split_above);
    if (cutter_.cutting()) cutter_.cut(job);
    alone_ = job.txn.rows > rule.barrier_above;
    if (order_.by_thread || job.whole != no_index) join_others(seat, index, rule);
    if (rule.keyed && !order_.by_thread) join_keys(seat, index, clock_);
    if (job.waits == 0 && order_.group_rows == 0) return start(index);
    ++waiting_;
    if (job.waits == 0) ready_.push(job.order, index);
  }

  void join(std::uint64_t key, Index index, double now) { chains_.join(key, index, jobs_, lazy() ? now : -infinity); }

  /// True if it need not wait.
  bool join_keys(const Seat& seat, Index index, double now) {
    const Txn& txn = jobs_[index].txn;
    const auto join_key = [&](std::uint64_t key) { join(key, index, now); };
    seat.keys->for_each_key(seat.layout->mixes[txn.mix()], txn.ordinal(), join_key);
    return jobs_[index].waits == 0;
  }

  /// A thread, and a run of dependent pieces, are each a key too.
  [[gnu::noinline]] void join_others(const Seat& seat, Index index, const Rule& rule) {
    const Job& job = jobs_[index];
    if (order_.by_thread) return join(thread_keys | thread_of(seat, job, rule), index, clock_);
    const double share = seat.station->schedule.dependent_pieces;
    if (share == 0) return;
    const bool depends = job.piece > 0 && std::floor(job.piece * share) > std::floor((job.piece - 1) * share);
    join(piece_keys | (depends ? piece_chain_ : ++piece_chain_), index, clock_);
  }

  static std::uint64_t thread_of(const Seat& seat, const Job& job, const Rule& rule) {
    const auto first = static_cast<std::uint64_t>(rule.first_thread);
    if (rule.threads == 1) return first;
    if (rule.spread) return first + job.piece % static_cast<std::uint64_t>(rule.threads);
    const std::uint32_t origin = seat.layout->mixes[job.txn.mix()].origin;
    const std::uint64_t key = seat.keys->routing_key(origin, rule.routing_part, job.txn.ordinal());
    return first + static_cast<std::uint64_t>(thread_of_key(key, rule.threads));
  }

  void start(Index index) {
    if (order_.group_rows > 0) gather(index);
    Job& job = jobs_[index];
    job.started = clock_;
    job.finish = clock_ + duration_of(job) * slowness_;
    running_.insert(job.finish, index);
  }

  /// Joins to a job the whole transactions that wait behind it on its thread.
  void gather(Index last) {
    for (double rows = jobs_[last].txn.rows; rows < order_.group_rows && jobs_[last].whole == no_index;) {
      const Index next = chains_.follower(jobs_[last]);
      if (next == no_index || jobs_[next].whole != no_index) return;
      jobs_[last].next_in_group = next;
      ++jobs_[next].waits;  // so that the commit before it does not make it ready
      --waiting_;
      rows += jobs_[next].txn.rows;
      last = next;
    }
  }

  /// A group pays for its last commit alone.
  double duration_of(const Job& first) const {
    double duration = 0;
    for (const Job* job = &first;; job = &jobs_[job->next_in_group]) {
      const Rule& rule = rules_[job->txn];
      const double own = rule.time(job->txn.rows, job->txn, job->piece);
      if (job->next_in_group == no_index) return duration + own;
      duration += own > 0 && own < infinity ? own * (1 - rule.commit / rule.service(job->txn.rows)) : own;
    }
  }

  void complete(Spool::Writer& out) {
    const double time = running_.first().finish;
    Index index = running_.pop();
    clock_ = std::max(time, clock_);
    const double started = jobs_[index].started;
    other_work_ += time - started;
    if (order_.as_source && jobs_[index].order != next_commit_) return finished_.push(jobs_[index].order, index);
    while (index != no_index) {
      commit(index, time, out);
      index = std::exchange(jobs_[index].next_in_group, no_index);
      if (index != no_index) jobs_[index].started = started;
      if (index == no_index && !finished_.empty() && finished_.oldest() == next_commit_) index = finished_.pop();
    }
    if (alone_ && unfinished() == 0) open_window();
  }

  /// Leaves the job as `enter` expects to find it.
  void commit(Index index, double time, Spool::Writer& out) {
    Job& job = jobs_[index];
    chains_.leave(job, [&](Index next) {
      if (--jobs_[next].waits == 0) ready_.push(jobs_[next].order, next);
    });
    job.waits = 0;
    job.order = Job::committed;
    jobs_.give(index);
    ++next_commit_;
    const bool piece = job.whole != no_index;
    const Cutter::Whole* whole = piece ? cutter_.commit(job, time) : nullptr;
    if (piece && whole == nullptr) return;
    const double started = piece ? whole->first_start : job.started;
    other_work_ -= time - started;
    tally_.add(piece ? whole->txn : job.txn, started, time);
    out.push(piece ? whole->txn : job.txn, time);
  }

  /// Takes up new laws, and gives each running job the time that the rest of it takes under them.
  void retime(const Seat& seat, double now) {
    std::vector<double> before;
    for (const auto& entry : running_.all()) before.push_back(duration_of(jobs_[entry.job]));
    take_laws(seat);
    auto old_duration = before.begin();
    for (auto& [finish, index] : running_.all()) {
      Job& job = jobs_[index];
      job.started += paused() ? now - paused_since_ : 0;
      if (*old_duration < infinity) job.left = (finish - now) / (*old_duration * slowness_);
      const double duration = duration_of(job);
      if (*old_duration++ != duration) job.finish = finish = now + job.left * duration * slowness_;
    }
    running_.sort();
    paused_since_ = seat.station->paused ? now : infinity;
  }

  Slab<Job> jobs_;
  Cutter cutter_;
  KeyChains chains_;
  JobQueue ready_;
  RunningJobs running_;
  JobQueue finished_;  ///< They keep their appliers until all earlier jobs have committed.
  ApplierCount appliers_;

  Order order_;
  Order next_order_;
  std::size_t lookahead_ = 1;
  std::size_t places_ = 0;
  bool in_order_ = false;
  bool alone_ = false;  ///< Nothing is admitted until all in the window has committed.

  double clock_ = -infinity;
  double paused_since_ = infinity;
  double slowness_ = 1;
  double earlier_work_ = 0;
  std::size_t waiting_ = 0;
  std::uint64_t next_admitted_ = 0;
  std::uint64_t next_commit_ = 0;
  std::uint64_t piece_chain_ = 0;
};

}  // namespace lagline::detail

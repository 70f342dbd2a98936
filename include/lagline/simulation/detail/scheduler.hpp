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
    take_laws(seat);
    retime(seat.station->paused, now);
    clock_ = now;
    lookahead_ = static_cast<std::size_t>(schedule.lookahead);
    in_order_ = schedule.dispatch == Dispatch::in_order;

    // Work that was admitted under another order must end before any under the new one begins.
    next_order_ = {schedule.commit_order == CommitOrder::source, schedule.by_thread, schedule.group_rows};
    alone_ = alone_ || next_order_ != order_ || (order_.by_thread && before != appliers_.count());
    if (unfinished_ == 0) open_window();
    count_appliers();
  }

  void advance(const Seat& seat, double until) override {
    const Mark left = end_of(*seat.out);
    while (appliers_.next_tick() <= until) {
      const double tick = appliers_.next_tick();
      run(seat, tick);
      appliers_.tick(seat.station->schedule, all_work(seat, tick));
      clock_ = tick;
      count_appliers();
    }
    run(seat, until);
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
  std::uint64_t held() const override { return held_; }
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
    const Txn* next = cursor() < seat.in->end() ? &(*seat.in)[cursor()] : nullptr;
    return std::min({running_.next_finish(), admission_time(next), appliers_.next_tick()});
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

  void count_appliers() {
    places_ = paused() ? 0 : static_cast<std::size_t>(appliers_.count());
    surplus_ = !paused() && occupied() >= places_;
  }

  void open_window() {
    alone_ = false;
    order_ = next_order_;
    next_commit_ = next_admitted_;
  }

  void run(const Seat& seat, double until) {
    Spool::Writer out = seat.writer();
    std::span<const Txn> trail = seat.in->run(cursor());
    for (;;) {
      if (trail.empty()) trail = seat.in->run(cursor());
      const double admission = admission_time(trail.empty() ? nullptr : trail.data());
      const double finish = running_.next_finish();
      const bool gathering = order_.group_rows > 0 && admission <= clock_;
      const bool lazy = waiting_ == 0 && !order_.as_source && order_.group_rows == 0;
      if (!ready_.empty() && finish > clock_ && !gathering && may_start_oldest()) {
        --waiting_;
        start(ready_.pop());
      } else if (admission <= until && (lazy || admission < finish)) {
        clock_ = admission;
        admit(seat, trail, lazy);
      } else if (finish <= until) {
        clock_ = std::max(clock_, finish);
        complete(running_.pop(), finish, out);
      } else {
        return;
      }
    }
  }

  /// When the next transaction or piece can enter the window, unless something ends before then.
  double admission_time(const Txn* next) const {
    if (occupied() >= places_ || (in_order_ && waiting_ > 0)) return infinity;
    if (cutter_.cutting()) next = &cutter_.current();
    if (next == nullptr) return infinity;
    const Rule& rule = rules_[*next];
    const double rows = cutter_.cutting() ? cutter_.next_rows() : std::min(next->rows, rule.split_above);
    const std::size_t window = alone_ || rows > rule.barrier_above ? 1 : lookahead_;
    return unfinished_ < window ? std::max(clock_, next->ready) : infinity;
  }

  /// After the count has fallen, the oldest unfinished job may start though no applier is free.
  bool may_start_oldest() {
    if (occupied() < places_) {
      surplus_ = false;
      return true;
    }
    const auto older = [&](const RunningJobs::Entry& entry) { return jobs_[entry.job].order < ready_.oldest(); };
    return surplus_ && std::ranges::none_of(running_.all(), older);
  }

  void admit(const Seat& seat, std::span<const Txn>& trail, bool lazy) {
    const Index index = jobs_.take();
    Job& job = jobs_[index] = {.order = next_admitted_++};
    if (!cutter_.cutting()) {
      job.txn = trail.front();
      trail = trail.subspan(1);
      ++cursor();
      ++held_;
      if (job.txn.rows > rules_[job.txn].split_above) cutter_.begin(job.txn, rules_[job.txn].split_above);
    }
    if (cutter_.cutting()) cutter_.cut(job);
    const Rule& rule = rules_[job.txn];
    ++unfinished_;
    alone_ = job.txn.rows > rule.barrier_above;
    if (rule.keyed || order_.by_thread || job.whole != no_index) join_keys(seat, index, lazy);
    if (job.waits == 0 && order_.group_rows == 0) return start(index);
    ++waiting_;
    if (job.waits == 0) ready_.push(job.order, index);
  }

  void join_keys(const Seat& seat, Index index, bool lazy) {
    Job& job = jobs_[index];
    const Rule& rule = rules_[job.txn];
    const Mix& mix = seat.layout->mixes[job.txn.mix()];
    const auto join = [&](std::uint64_t key) {
      const auto over = [&](Index before) { return lazy && jobs_[before].finish <= clock_; };
      job.waits += chains_.join(key, index, job.links, over) ? 1U : 0U;
    };
    if (order_.by_thread) return join(thread_keys | thread_of(seat, job));
    if (rule.keyed) seat.keys->for_each_key(mix, job.txn.ordinal(), join);
    if (const double share = seat.station->schedule.dependent_pieces; share > 0 && job.whole != no_index) {
      const bool depends = job.piece > 0 && std::floor(job.piece * share) > std::floor((job.piece - 1) * share);
      join(piece_keys | (depends ? piece_chain_ : ++piece_chain_));
    }
  }

  std::uint64_t thread_of(const Seat& seat, const Job& job) const {
    const Rule& rule = rules_[job.txn];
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
    job.duration = duration_of(job);
    job.finish = clock_ + job.duration * slowness_;
    running_.insert(job.finish, index);
  }

  /// Joins to a job the whole transactions that wait behind it on its thread.
  void gather(Index last) {
    for (double rows = jobs_[last].txn.rows; rows < order_.group_rows && jobs_[last].whole == no_index;) {
      const Index next = chains_.successor(jobs_[last].links);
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

  void complete(Index index, double time, Spool::Writer& out) {
    tally_.work += time - jobs_[index].started;
    if (!order_.as_source) return commit(index, time, out);
    finished_.push(jobs_[index].order, index);
    while (!finished_.empty() && finished_.oldest() == next_commit_) commit(finished_.pop(), time, out);
  }

  void commit(Index index, double time, Spool::Writer& out) {
    for (const double started = jobs_[index].started; index != no_index; index = jobs_[index].next_in_group) {
      Job& job = jobs_[index];
      job.started = started;
      chains_.leave(job.links, [&](Index next) {
        if (--jobs_[next].waits == 0) ready_.push(jobs_[next].order, next);
      });
      const Cutter::Whole* whole = job.whole == no_index ? nullptr : cutter_.commit(job, time);
      if (job.whole == no_index || whole != nullptr) {
        const Txn& txn = whole != nullptr ? whole->txn : job.txn;
        tally_.add(txn, rules_[txn], (whole != nullptr ? whole->first_start : started) - txn.ready, time);
        out.push(txn, time);
        --held_;
      }
      jobs_.give(index);
      ++next_commit_;
      --unfinished_;
    }
    if (alone_ && unfinished_ == 0) open_window();
  }

  /// Gives each running job the time that the rest of it takes under the present law.
  void retime(bool pause, double now) {
    const double idle = paused() ? now - paused_since_ : 0;
    for (auto& [finish, index] : running_.all()) {
      Job& job = jobs_[index];
      job.started += idle;
      if (job.duration < infinity) job.left = (finish - now) / (job.duration * slowness_);
      const double duration = duration_of(job);
      if (std::exchange(job.duration, duration) != duration)
        job.finish = finish = now + job.left * duration * slowness_;
    }
    running_.sort();
    paused_since_ = pause ? now : infinity;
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
  bool surplus_ = false;

  double clock_ = -infinity;
  double paused_since_ = infinity;
  double slowness_ = 1;
  double earlier_work_ = 0;
  std::size_t unfinished_ = 0;
  std::size_t waiting_ = 0;
  std::uint64_t held_ = 0;
  std::uint64_t next_admitted_ = 0;
  std::uint64_t next_commit_ = 0;
  std::uint64_t piece_chain_ = 0;
};

}  // namespace lagline::detail

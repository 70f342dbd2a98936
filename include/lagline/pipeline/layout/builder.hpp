#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <lagline/pipeline/graph.hpp>
#include <lagline/pipeline/layout/data.hpp>
#include <lagline/pipeline/layout/fan_out.hpp>
#include <lagline/pipeline/layout/filters.hpp>
#include <lagline/pipeline/layout/laws.hpp>
#include <lagline/pipeline/layout/origins.hpp>
#include <lagline/pipeline/layout/process_builder.hpp>

namespace lagline::detail {

/// Goes through a graph in order of flow, and adds the stations of each stage.
class LayoutBuilder {
 public:
  /// Applies the `faults` that hold at `time`. `start` is the time of day at time 0.
  LayoutBuilder(const Graph& graph, std::span<const Fault> faults, Duration time, Duration start)
      : graph_{&graph}, start_{start}, conditions_(graph.size()), outlets_(graph.size()) {
    for (const Fault& fault : faults) {
      if (fault.covers(time)) conditions_[graph.index(fault.stage)].add(fault);
    }
    abilities_.reserve(graph.size());
    layout_.stages.reserve(graph.size());
    layout_.stations.reserve(2 * graph.size());
    for (const AnyStage& stage : graph.stages()) {
      const Abilities& has = abilities_.emplace_back(stage.abilities());
      layout_.stages.push_back(
          {.name = stage.name(), .kind = std::string{stage.kind()}, .intake = has.intake, .resources = has.resources});
    }
  }

  /// `order` has each stage after all that feed it.
  LayoutData build(std::span<const std::size_t> order) && {
    for (stage_ = 0; stage_ < graph_->size(); ++stage_) {
      if (current().takes<Nothing>()) add_origins();
      if (!current().is_process()) size_pool();
    }
    for (const std::size_t next : order) {
      stage_ = next;
      layout_.stages[stage_].first = layout_.stations.size();
      at_place(current().place(), [&] { add_stations(); });
      layout_.stages[stage_].last = layout_.stations.size();
      if (current().gives<Trail>()) deal_out();
    }
    std::ranges::sort(layout_.paths, {}, &ApplyPath::replicat);
    return std::move(layout_);
  }

 private:
  const AnyStage& current() const { return graph_->stage(stage_); }

  void add_origins() {
    const Workload& workload = abilities_[stage_].workload;
    layout_.stages[stage_].resources.streams_pool = workload.streams_pool;
    for (Origin& origin : origins_of(workload, stage_, current().name(), current().place())) {
      origin.rate.daily.peak_at -= start_;
      Substream whole{.origin = static_cast<std::uint32_t>(layout_.origins.size())};
      for (Part& part : origin.parts) {
        const std::string& owner = part.references.empty() ? part.table : part.references;
        part.key_space = key_spaces_.try_emplace(owner, static_cast<std::uint32_t>(key_spaces_.size())).first->second;
        keep_likeliest(origin, whole.part_rows.size(), 1);
        whole.part_rows.push_back(part.rows);
      }
      layout_.origins.push_back(std::move(origin));
      add_substream(layout_, std::move(whole));
    }
  }

  /// A Streams pool must hold what its processes may take. The further quarter that Oracle advises is not a need.
  void size_pool() {
    for (const auto& users : {graph_->inputs(stage_), graph_->outputs(stage_)}) {
      for (const std::size_t user : users) layout_.stages[stage_].pool_needed += abilities_[user].pool_demand.count();
    }
  }

  void add_stations() {
    std::vector<std::size_t> feeds;
    for (const std::size_t input : graph_->inputs(stage_)) {
      const auto dealt = dealt_.find({input, stage_});
      feeds.push_back(dealt == dealt_.end() ? outlets_[input] : dealt->second);
    }
    if (current().takes<Sql>()) add_target(feeds);
    if (current().takes<Nothing>()) feeds = add_writers();
    if (graph_->outputs(stage_).empty()) return;
    const Queue queue = !current().is_process()   ? Queue::redo
                        : current().takes<Redo>() ? Queue::capture
                        : current().gives<Sql>()  ? Queue::apply
                                                  : Queue::distribution;
    StationChain chain{layout_, stage_, queue, feeds};
    if (current().is_process())
      ProcessBuilder{*graph_, stage_, abilities_[stage_], conditions_, layout_, chain}.build(feeds);
    outlets_[stage_] = chain.tail();
  }

  /// A reader with a limit on its reading spends that on the whole trail, so it is dealt nothing less.
  void deal_out() {
    if (graph_->size() < FanOut::least_readers) return;
    std::vector<std::size_t> readers = graph_->outputs(stage_);
    std::erase_if(readers, [&](std::size_t reader) {
      return abilities_[reader].intake.tables.empty() || graph_->stage(reader).law(ProcessStep::reading, {});
    });
    if (readers.size() < FanOut::least_readers) return;
    const std::vector<std::size_t> feeds = FanOut{layout_, outlets_[stage_]}.deal(readers);
    for (std::size_t each = 0; each < readers.size(); ++each) dealt_[{stage_, readers[each]}] = feeds[each];
  }

  std::vector<std::size_t> add_writers() {
    std::vector<std::size_t> writers;
    const auto own = std::ranges::equal_range(layout_.origins, stage_, {}, &Origin::source);
    for (const Origin& origin : own) {
      if (origin.trace_table == 0) {
        writers.push_back(layout_.stations.size());
        layout_.stations.push_back({.kind = Station::Kind::origin, .stage = stage_, .queue = Queue::redo});
      }
      layout_.stations.back().inflows.push_back({static_cast<std::uint32_t>(&origin - layout_.origins.data())});
    }
    return writers;
  }

  void add_target(const std::vector<std::size_t>& feeds) {
    const Resources& resources = abilities_[stage_].resources;
    SharedResource database{current().name(), resources};
    for (const std::size_t feed : feeds) {
      const std::size_t replicat = layout_.stations[feed].stage;
      layout_.paths.push_back({replicat, stage_, feed});
      database.stations.push_back(*layout_.stages[replicat].main);
    }
    if (resources.depends_on_load()) layout_.shared.push_back(std::move(database));
    if (resources.site.empty()) return;
    at_place(below(current().place(), "site"), [&] {
      if (!graph_->stage(resources.site).takes<Nothing>()) fail({}, {"'", resources.site, "' is not a Source"});
    });
  }

  const Graph* graph_;
  Duration start_;
  std::vector<Condition> conditions_;
  std::vector<Abilities> abilities_;
  std::vector<std::size_t> outlets_;                                  ///< The last station of each stage.
  std::map<std::pair<std::size_t, std::size_t>, std::size_t> dealt_;  ///< By writer and reader, a station in its place.
  std::map<std::string, std::uint32_t> key_spaces_;
  LayoutData layout_;
  std::size_t stage_ = 0;
};

}  // namespace lagline::detail

#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <boost/graph/adjacency_list.hpp>

#include <lagline/pipeline/any_stage.hpp>
#include <lagline/pipeline/chain.hpp>

namespace lagline {

/// A typed handle to a stage. It is valid in every copy of its graph, and serves wherever a name does.
template <Stage S>
struct Node {
  using input = typename S::input;
  using output = typename S::output;

  std::string name;

  operator std::string_view() const { return name; }
};

/// Any pipeline without cycles. Stages are numbered in the order in which they were added.
class Graph {
 public:
  using Adjacency = boost::adjacency_list<boost::vecS, boost::vecS, boost::bidirectionalS>;

  Graph() = default;

  template <class... Stages>
  Graph(Chain<Stages...> chain) {
    add_series(erased(std::move(chain)));
  }

  template <Stage S>
  Node<S> add(S stage) {
    return {stages_[add(AnyStage{std::move(stage)})].name()};
  }

  /// Adds and connects the stages: `auto [source, extract] = graph.add(source | extract)`.
  template <class... Stages>
  std::tuple<Node<Stages>...> add(Chain<Stages...> chain) {
    std::size_t next = add_series(erased(std::move(chain)));
    return {Node<Stages>{stages_[next++].name()}...};
  }

  std::size_t add(AnyStage stage) { return add_series({&stage, 1}); }

  template <class From, class To>
  void connect(const Node<From>& from, const Node<To>& to) {
    detail::require_connectable<From, To>();
    connect(from.name, to.name);
  }

  /// Adds a stage or a chain after `from`, and gives what `add` gives.
  template <class From, Component To>
  auto connect(const Node<From>& from, To branch) {
    detail::require_connectable<From, To>();
    const std::size_t upstream = index(from);
    const std::size_t first = size();
    auto nodes = add(std::move(branch));
    boost::add_edge(upstream, first, edges_);
    return nodes;
  }

  /// Adds a stage or a chain before `to`, and gives what `add` gives.
  template <Component From, class To>
  auto connect(From branch, const Node<To>& to) {
    detail::require_connectable<From, To>();
    const std::size_t downstream = index(to);
    auto nodes = add(std::move(branch));
    boost::add_edge(size() - 1, downstream, edges_);
    return nodes;
  }

  /// Connects by name, and checks the ports at run time.
  void connect(std::string_view from, std::string_view to) {
    const AnyStage& giver = stage(from);
    const AnyStage& taker = stage(to);
    if (giver.output() != taker.input()) {
      detail::fail(taker.place(), {"takes ", taker.input(), ", but ", giver.place(), " gives ", giver.output()});
    }
    if (boost::edge(index(from), index(to), edges_).second) detail::fail(taker.place(), {"already reads ", from});
    boost::add_edge(index(from), index(to), edges_);
  }

  template <class S>
  const S& operator[](const Node<S>& node) const {
    const S* held = stage(node).template get_if<S>();
    if (held == nullptr) detail::fail(stage(node).place(), {"is not of its handle's type; is that of another graph?"});
    return *held;
  }

  template <class S>
  S& operator[](const Node<S>& node) {
    return const_cast<S&>(std::as_const(*this)[node]);
  }

  std::size_t size() const { return stages_.size(); }
  const std::vector<AnyStage>& stages() const { return stages_; }
  const AnyStage& stage(std::size_t position) const { return stages_.at(position); }
  const AnyStage& stage(std::string_view name) const { return stages_[index(name)]; }

  std::optional<std::size_t> find(std::string_view name) const {
    const auto found = index_.find(name);
    return found == index_.end() ? std::nullopt : std::optional{found->second};
  }

  /// Throws an `Error` that offers the nearest name, if there is no such stage.
  std::size_t index(std::string_view name) const {
    if (const auto found = find(name)) return *found;
    std::vector<std::string_view> known;
    known.reserve(size());
    for (const auto& entry : index_) known.emplace_back(entry.first);
    detail::fail({}, {"no stage is named '", name, "'", detail::suggestion(name, known)});
  }

  /// What a stage reads, in the order of connection.
  std::vector<std::size_t> inputs(std::size_t position) const {
    const auto [first, last] = boost::inv_adjacent_vertices(position, edges_);
    return {first, last};
  }

  std::vector<std::size_t> outputs(std::size_t position) const {
    const auto [first, last] = boost::adjacent_vertices(position, edges_);
    return {first, last};
  }

  /// All that feed a stage, directly or not.
  std::vector<std::size_t> upstream(std::size_t position) const {
    std::vector<std::size_t> found;
    std::vector<bool> seen(size());
    for (std::vector<std::size_t> next = inputs(position); !next.empty();) {
      const std::size_t each = next.back();
      next.pop_back();
      if (seen[each]) continue;
      seen[each] = true;
      found.push_back(each);
      for (const std::size_t input : inputs(each)) next.push_back(input);
    }
    return found;
  }

  /// The edges, for any algorithm of Boost.Graph. A vertex is a stage's number.
  const Adjacency& adjacency() const { return edges_; }

 private:
  template <class... Stages>
  static std::array<AnyStage, sizeof...(Stages)> erased(Chain<Stages...>&& chain) {
    return std::apply([](Stages&... each) { return std::array{AnyStage{std::move(each)}...}; }, chain.stages);
  }

  template <std::size_t Count>
  std::size_t add_series(std::array<AnyStage, Count> series) {
    return add_series(std::span<AnyStage>{series});
  }

  /// Adds all, each reading the one before it, or none. Gives the number of the first.
  std::size_t add_series(std::span<AnyStage> series) {
    for (const AnyStage& stage : series) {
      if (stage.name().empty()) detail::fail(stage.kind(), {"a stage needs a name"});
      const auto known = find(stage.name());
      const AnyStage& twin = known ? stages_[*known] : *std::ranges::find(series, stage.name(), &AnyStage::name);
      if (&twin != &stage) detail::fail(stage.place(), {"the name is already used by ", twin.place()});
    }
    if (size() + series.size() > limits::stages) {
      detail::fail(series.back().place(), {"is past the limit of ", std::to_string(limits::stages),
                                           " stages; model parts that share nothing one at a time"});
    }
    const std::size_t first = size();
    for (AnyStage& stage : series) {
      index_.emplace(stage.name(), boost::add_vertex(edges_));
      if (size() > first) boost::add_edge(size() - 1, size(), edges_);
      stages_.push_back(std::move(stage));
    }
    return first;
  }

  std::vector<AnyStage> stages_;
  std::map<std::string, std::size_t, std::less<>> index_;
  Adjacency edges_;
};

}  // namespace lagline

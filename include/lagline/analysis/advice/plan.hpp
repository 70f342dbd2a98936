#pragma once

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <lagline/analysis/advice/remedy.hpp>
#include <lagline/pipeline/set.hpp>

/// Remedies, as the search handles them.
namespace lagline::detail::advice {

/// Changes of settings, as `with` takes them.
using Changes = std::vector<std::string>;

/// Two lists as one.
template <class T>
std::vector<T> both(std::vector<T> first, const std::vector<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// How much a remedy asks of an operator, in work and in risk. The values of stacked remedies add up, so that two
/// parameters come before new equipment.
enum class Effort {
  repair = 9,
  parameter = 10,    ///< One documented change, whose gain the scenario's own figures give.
  likely_gain = 11,  ///< The same, but its gain depends on the database, as that of more appliers does.
  assumed_gain = 15,
  rebuild = 20,  ///< A process must be created, or an application changed.
  rebuild_second_choice = 21,
  rebuild_on_a_guess = 22,  ///< The same, and the shares of the tables are assumed.
  equipment = 30,
  data_loss = 100
};

/// A way in which a remedy may gain less than its figures say.
struct Doubt {
  std::string premise;  ///< As in `Caveat`.
  std::string check;
  Changes set;  ///< Makes it so.
};

/// One remedy at one strength, such as 16 appliers.
struct Step {
  Remedy remedy;
  Effort effort = Effort::parameter;
  Changes set{};
  std::shared_ptr<const Scenario> rebuilt{};  ///< The whole new scenario, where `set` cannot say the change.
  std::vector<ParameterLine> lines{};         ///< If empty, they follow from `set`.
  std::vector<Assumption> assumptions{};      ///< Beyond those that the changed scenario lists.
  /// If any value from here to that of the last change would serve too: the setting's present value.
  std::optional<Measure> raised_from{};
  bool whole = false;  ///< That setting takes only whole numbers.
  std::vector<Doubt> doubts{};
};

/// A remedy that applies to a scenario, in each strength that is worth trying.
struct CandidateRemedy {
  std::vector<Step> steps;     ///< The mildest first.
  bool adds_appliers = false;  ///< To the Replicat that lags most. The last change of each step is then their count.
};

/// The stage that a change is to, if any. A name may hold dots, so the longest that fits wins.
inline const AnyStage* stage_changed(const Graph& graph, std::string_view change) {
  const std::string_view rest = split_at(split_at(change, '=').first, '.').second;
  for (std::size_t end = rest.rfind('.'); end != std::string_view::npos && end > 0; end = rest.rfind('.', end - 1)) {
    const auto found = graph.find(rest.substr(0, end));
    if (found && change.starts_with(graph.stage(*found).place())) return &graph.stage(*found);
  }
  return nullptr;
}

/// The same changes, with a `*` for one that is made at every stage of a kind, if there are several.
inline Changes abridged(const Graph& graph, const Changes& changes) {
  const std::set<std::string> all{changes.begin(), changes.end()};
  std::set<std::string> listed;
  std::map<std::string, bool> holds_for_all;
  Changes shorter;
  for (const std::string& change : changes) {
    std::string text = change;
    if (const AnyStage* stage = stage_changed(graph, change)) {
      const std::string rest = change.substr(stage->place().size());
      const auto has_it = [&](const AnyStage& its) {
        return its.kind() != stage->kind() || all.contains(its.place() + rest);
      };
      const auto [starred, is_new] = holds_for_all.try_emplace(join({stage->kind(), ".*", rest}));
      if (is_new) {
        starred->second = std::ranges::count(graph.stages(), stage->kind(), &AnyStage::kind) > 1 &&
                          std::ranges::all_of(graph.stages(), has_it);
      }
      if (starred->second) text = starred->first;
    }
    if (listed.insert(text).second) shorter.push_back(text);
  }
  return shorter;
}

/// Remedies that are made together. Each was found on the scenario that those before it give.
struct Plan {
  std::vector<Step> steps{};

  /// Itself with one more step. A stronger step of the last remedy takes that one's place.
  Plan then(Step step) const {
    Plan longer = *this;
    const auto key_of = [](const std::string& change) { return split_at(change, '=').first; };
    if (!rebuilds() && !step.rebuilt) {
      std::erase_if(longer.steps, [&](const Step& earlier) {
        return earlier.remedy.action == step.remedy.action &&
               std::ranges::equal(earlier.set, step.set, {}, key_of, key_of);
      });
    }
    longer.steps.push_back(std::move(step));
    return longer;
  }

  bool rebuilds() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.rebuilt != nullptr; });
  }
  bool repairs() const {
    return std::ranges::any_of(steps, [](const Step& step) { return step.remedy.kind == Remedy::Kind::repair; });
  }
  int effort() const {
    int sum = 0;
    for (const Step& step : steps) sum += static_cast<int>(step.effort);
    return sum;
  }
  /// The changes of all its steps.
  Changes changes() const {
    Changes all;
    for (const Step& step : steps) all = both(std::move(all), step.set);
    return all;
  }
  /// The same for plans that do the same, in whatever order.
  std::string key() const {
    std::set<std::string> parts;
    for (const Step& step : steps)
      parts.insert(step.rebuilt ? join({step.remedy.action, " at ", step.remedy.stage}) : joined(step.set, " "));
    return joined(parts, "\n");
  }
  /// The scenario that it makes of `base`. Throws `Error` if a step does not fit.
  Scenario applied_to(Scenario base) const {
    for (const Step& step : steps) base = step.rebuilt ? *step.rebuilt : with(std::move(base), step.set);
    return base;
  }
};

}  // namespace lagline::detail::advice

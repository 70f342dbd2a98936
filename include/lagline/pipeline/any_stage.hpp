#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <lagline/core/setting_access.hpp>
#include <lagline/core/stage.hpp>
#include <lagline/queueing/polyline.hpp>
#include <lagline/stages/extract.hpp>
#include <lagline/stages/routing.hpp>
#include <lagline/stages/schedule.hpp>
#include <lagline/stages/target.hpp>
#include <lagline/stages/workload.hpp>

namespace lagline {

/// A stage's optional abilities, as plain data. Each comes from the member of the same name, if the stage has one.
struct Abilities {
  Workload workload{};
  Intake intake{};
  Outlet outlet{};
  Schedule schedule{};
  RecoveryRules recovery{};
  Resources resources{};
  std::string shared_link{};
  Bytes pool_demand{0};
  /// Replaces the queue in a simulation: it moves each `ready` to when that transaction leaves. It owns a copy of the
  /// stage.
  std::function<void(std::span<Txn>)> process{};
  /// Replaces the queue in a forecast: from the rows that have arrived by each time, it gives those that have left.
  std::function<queueing::Polyline(const queueing::Polyline&)> fluid{};
};

/// Any stage, by value.
class AnyStage {
 public:
  /// A process reads its input, does its own work, and writes its output. Each may be a queue.
  enum class Step { reading, service, writing };

  AnyStage() = default;

  template <Stage S>
  explicit AnyStage(S stage)
      : name_{stage.name},
        place_{detail::place_of(stage)},
        input_{S::input::name},
        output_{S::output::name},
        held_{std::make_unique<Holder<S>>(std::move(stage))} {}

  AnyStage(const AnyStage& other)
      : name_{other.name_},
        place_{other.place_},
        input_{other.input_},
        output_{other.output_},
        held_{other.held_ ? other.held_->clone() : nullptr} {}
  AnyStage(AnyStage&&) noexcept = default;
  AnyStage& operator=(const AnyStage& other) { return *this = AnyStage{other}; }
  AnyStage& operator=(AnyStage&&) noexcept = default;
  ~AnyStage() = default;

  const std::string& name() const { return name_; }
  /// Its kind and name, as settings and messages spell them: `replicat.rpar`.
  const std::string& place() const { return place_; }
  /// `source`, `extract` and so on; `stage` for a user's own that declares none.
  std::string_view kind() const { return detail::split_at(place_, '.').first; }
  std::string_view input() const { return input_; }
  std::string_view output() const { return output_; }

  template <Port P>
  bool takes() const {
    return input_ == P::name;
  }
  template <Port P>
  bool gives() const {
    return output_ == P::name;
  }
  bool is_process() const { return !takes<Nothing>() && !takes<Sql>(); }

  /// The table of its settings. Write through it only if this stage is not const.
  Settings settings() const { return held_->settings(); }
  Abilities abilities() const { return held_->abilities(); }
  std::optional<Service> law(Step step, const TxnClass& txns) const { return held_->law(step, txns); }
  Cost cost(const TxnClass& txns) const { return held_->cost(txns); }

  /// Throws `Error` if a setting is impossible, by itself or beside another.
  void check() const {
    detail::check_ranges(settings(), place_);
    try {
      held_->check();
    } catch (const Error& error) {
      detail::fail(error.place().empty() ? place_ : detail::below(place_, error.place()), {error.cause()});
    }
  }

  template <Stage S>
  const S* get_if() const {
    const auto* holder = dynamic_cast<const Holder<S>*>(held_.get());
    return holder == nullptr ? nullptr : &holder->stage;
  }

 private:
  struct Held {
    virtual ~Held() = default;
    virtual std::unique_ptr<Held> clone() const = 0;
    virtual Settings settings() = 0;
    virtual Abilities abilities() const = 0;
    virtual std::optional<Service> law(Step step, const TxnClass& txns) const = 0;
    virtual Cost cost(const TxnClass& txns) const = 0;
    virtual void check() const = 0;
  };

  template <class S>
  struct Holder final : Held {
    S stage;

    explicit Holder(S given) : stage{std::move(given)} {}
    std::unique_ptr<Held> clone() const override { return std::make_unique<Holder>(stage); }

    Settings settings() override {
      if constexpr (Described<S>) return stage.settings();
      return {};
    }

    Abilities abilities() const override {
      Abilities has{.schedule = detail::schedule_of(stage)};
      if constexpr (requires { stage.workload(); }) has.workload = stage.workload();
      if constexpr (requires { has.intake = stage.intake; }) has.intake = stage.intake;
      if constexpr (requires { has.outlet = stage.outlet; }) has.outlet = stage.outlet;
      if constexpr (requires { stage.recovery(); }) has.recovery = stage.recovery();
      if constexpr (requires { stage.resources(); }) has.resources = stage.resources();
      if constexpr (requires { stage.shared_link(); }) has.shared_link = stage.shared_link();
      if constexpr (requires { stage.pool_demand(); }) has.pool_demand = stage.pool_demand();
      if constexpr (requires(S own, std::span<Txn> txns) { own.process(txns); }) {
        has.process = [own = stage](std::span<Txn> txns) mutable { own.process(txns); };
      }
      if constexpr (requires(const queueing::Polyline& arrived) { stage.fluid(arrived); }) {
        has.fluid = [own = stage](const queueing::Polyline& arrived) { return own.fluid(arrived); };
      }
      return has;
    }

    std::optional<Service> law([[maybe_unused]] Step step, [[maybe_unused]] const TxnClass& txns) const override {
      if constexpr (requires { stage.reading(txns); }) {
        if (step == Step::reading) return stage.reading(txns);
      }
      if constexpr (requires { stage.writing(txns); }) {
        if (step == Step::writing) return stage.writing(txns);
      }
      if constexpr (Serves<S>) {
        if (step == Step::service) return stage.service(txns);
      }
      return std::nullopt;
    }

    Cost cost([[maybe_unused]] const TxnClass& txns) const override {
      if constexpr (Costs<S>) return stage.cost(txns);
      return {};
    }

    void check() const override {
      if constexpr (requires { stage.check(); }) stage.check();
    }
  };

  std::string name_;
  std::string place_;
  std::string_view input_;
  std::string_view output_;
  std::unique_ptr<Held> held_;
};

}  // namespace lagline

#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include <lagline/core/stage.hpp>

namespace lagline {

/// Stages in series, each with its own type. `|` makes one, and it composes further as a stage does.
template <Stage First, Stage... Rest>
struct Chain {
  using input = typename First::input;
  using output = typename std::tuple_element_t<sizeof...(Rest), std::tuple<First, Rest...>>::output;

  std::tuple<First, Rest...> stages;
};

/// A stage by its position: `get<3>(pipeline).appliers = 16`.
template <std::size_t Position, class... Stages>
constexpr auto& get(Chain<Stages...>& chain) {
  return std::get<Position>(chain.stages);
}

template <std::size_t Position, class... Stages>
constexpr const auto& get(const Chain<Stages...>& chain) {
  return std::get<Position>(chain.stages);
}

namespace detail {

template <Stage S>
std::tuple<S> stages_of(S stage) {
  return std::tuple<S>{std::move(stage)};
}

template <class... Stages>
std::tuple<Stages...> stages_of(Chain<Stages...> chain) {
  return std::move(chain.stages);
}

template <class... Stages>
Chain<Stages...> chain_of(std::tuple<Stages...> stages) {
  return {std::move(stages)};
}

}  // namespace detail

/// A stage or a chain.
template <class T>
concept Component = requires(T component) { detail::stages_of(component); };

template <Component Left, Component Right>
auto operator|(Left left, Right right) {
  detail::require_connectable<Left, Right>();
  return detail::chain_of(std::tuple_cat(detail::stages_of(std::move(left)), detail::stages_of(std::move(right))));
}

}  // namespace lagline

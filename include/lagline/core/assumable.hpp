#pragma once

#include <concepts>

namespace lagline {

/// A figure that lagline assumes until the user gives it. Results list each assumption that bears on them.
template <class T>
class Assumable {
 public:
  using value_type = T;

  template <std::convertible_to<T> Given>
  constexpr Assumable(Given given) : value_{given} {}

  static constexpr Assumable assume(T value) {
    Assumable figure{value};
    figure.assumed_ = true;
    return figure;
  }

  constexpr const T& operator*() const { return value_; }
  constexpr const T* operator->() const { return &value_; }
  constexpr bool assumed() const { return assumed_; }

 private:
  T value_;
  bool assumed_ = false;
};

template <class T>
constexpr Assumable<T> assume(T value) {
  return Assumable<T>::assume(value);
}

}  // namespace lagline

#pragma once

#include <cstddef>

#include <boost/property_map/vector_property_map.hpp>

#include <boost/pending/disjoint_sets.hpp>

namespace lagline::detail {

using SetNumbers = boost::vector_property_map<std::size_t>;

/// The numbers below `count`, each in a set of its own.
inline boost::disjoint_sets<SetNumbers, SetNumbers> single_sets(std::size_t count) {
  boost::disjoint_sets<SetNumbers, SetNumbers> sets{SetNumbers{}, SetNumbers{}};
  for (std::size_t number = 0; number < count; ++number) sets.make_set(number);
  return sets;
}

}  // namespace lagline::detail

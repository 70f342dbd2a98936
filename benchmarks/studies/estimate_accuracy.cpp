// Prints the table of the estimate's errors in docs/validation.md.
//
//     estimate_accuracy [pipelines in each family] [seconds to simulate each]

#include <cstdio>
#include <string>
#include <string_view>

#include "estimate/comparison.hpp"

namespace {

void print_row(std::string_view name, const lagline::test::Comparison& errors) {
  std::printf("| %s | %zu |", std::string{name}.c_str(), errors.mean_lag.size());
  for (const auto* figure : {&errors.kingman_wait, &errors.wait, &errors.mean_lag, &errors.p99_lag}) {
    std::printf(" %.1f / %.0f / %.0f |", 100 * figure->quantile(0.5), 100 * figure->quantile(0.9),
                100 * figure->quantile(1));
  }
  std::printf("\n");
  std::fflush(stdout);
}

}  // namespace

int main(int argc, char** argv) {
  using namespace lagline;
  const std::size_t count = argc > 1 ? std::stoul(argv[1]) : 40;
  const Duration span{argc > 2 ? std::stod(argv[2]) : 4000};

  std::printf("| Pipelines | Count | Kingman's wait | Best wait | Mean lag | p99 lag |\n|---|---|---|---|---|---|\n");
  print_row("The reference rows", test::compare_with_reference());
  for (const test::Family& family : test::families()) {
    // The headline family gets more pipelines, and longer runs.
    const bool headline = family.draw == test::like_the_reference;
    print_row(family.name,
              test::compare_with_simulation(family, headline ? 3 * count : count, headline ? 2 * span : span, 0.95));
  }
}

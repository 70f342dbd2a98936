#pragma once

/// All of lagline but files and text, which are in `<lagline/io.hpp>`. A narrower header compiles faster.
#include <lagline/analysis.hpp>
#include <lagline/simulation.hpp>

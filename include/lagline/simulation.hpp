#pragma once

#include <lagline/pipeline.hpp>
#include <lagline/simulation/simulate.hpp>
#include <lagline/simulation/simulator.hpp>
#include <lagline/simulation/snapshots.hpp>

#pragma once

#include <lagline/queueing/distribution.hpp>
#include <lagline/queueing/erlang.hpp>
#include <lagline/queueing/fluid.hpp>
#include <lagline/queueing/keyed.hpp>
#include <lagline/queueing/kingman.hpp>
#include <lagline/queueing/little.hpp>
#include <lagline/queueing/network.hpp>
#include <lagline/queueing/polyline.hpp>
#include <lagline/queueing/series.hpp>
#include <lagline/queueing/variability.hpp>
#include <lagline/queueing/wait.hpp>

#pragma once

#include <lagline/core/assumable.hpp>
#include <lagline/core/error.hpp>
#include <lagline/core/histogram.hpp>
#include <lagline/core/limits.hpp>
#include <lagline/core/literals.hpp>
#include <lagline/core/ports.hpp>
#include <lagline/core/printable.hpp>
#include <lagline/core/quantities.hpp>
#include <lagline/core/random.hpp>
#include <lagline/core/setting.hpp>
#include <lagline/core/setting_access.hpp>
#include <lagline/core/stage.hpp>
#include <lagline/core/text.hpp>
#include <lagline/core/transaction.hpp>
#include <lagline/core/units.hpp>

// cooperative_groups.h declares what this header is included for.
#pragma once

#include "../cooperative_groups.h"

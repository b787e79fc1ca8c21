// host_vector.h declares what this header is included for.
#pragma once

#include "host_vector.h"

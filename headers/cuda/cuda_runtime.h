// Everything that nvcc puts in scope without an #include.
#pragma once

#include "cuda_runtime_api.h"
#include "device_atomic_functions.h"
#include "device_functions.h"
#include "texture_types.h"

/* Plans in every format, and the cabling check. */
#include <stdint.h>

#include "../support/exercise_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error err;

	exercise_plan(data, size, &err);
	return 0;
}

/* The files of other tools, and the comparison of what they hold. */
#include <stdint.h>

#include "../support/exercise_files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct error err;

	exercise_fabric_file(data, size, &err);
	return 0;
}

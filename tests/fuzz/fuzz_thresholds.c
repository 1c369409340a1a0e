#include <stdlib.h>

#include "fabscope/base/verbose.h"
#include "fabscope/format/threshold_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The same bytes are also tried as a verbosity, the one other list of names and numbers. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct input *input = input_from_memory("thresholds", data, size);
	struct thresholds thresholds[2] = { 0 };
	char *spec = xstrndup((const char *)data, size);
	struct out out = { 0 };
	struct error err;

	verbose_configure(spec, &err);
	verbose_configure("0", &err);
	if (threshold_file_read(input, thresholds, &err) == 0)
		threshold_list(&thresholds[DIALECT_OPA], DIALECT_OPA, "", &out);
	free(out.data);
	free(spec);
	input_close(input);
	return 0;
}

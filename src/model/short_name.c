#include "fabscope/model/short_name.h"

#include <string.h>

#include "fabscope/base/text.h"

const char *short_name(const char *name, bool is_switch, size_t *length)
{
	static const char managed_switch[] = "MF0;";

	if (is_switch && text_starts_with(name, managed_switch))
		name += strlen(managed_switch);
	*length = strcspn(name, is_switch ? ":" : " .");
	return name;
}

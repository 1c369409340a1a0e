/* Files of management keys, and the list of neighbours that OpenSM keeps beside its own. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "../../src/discover/m_keys.h"
#include "fabscope/base/alloc.h"
#include "fabscope/base/verbose.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char folder[] = P_tmpdir "/fabscope-fuzz-XXXXXX", *key_path, *neighbor_path;

static void clean_up(void)
{
	unlink(key_path);
	unlink(neighbor_path);
	rmdir(folder);
}

static void write_file(const char *path, const void *data, size_t size)
{
	FILE *file = fopen(path, "w");

	if (!file || fwrite(data, 1, size, file) != size || fclose(file))
		abort();
}

static void load(const void *keys_text, size_t keys_size, const void *neighbors, size_t size)
{
	struct m_key_target target = { .exit_guid = 0x0002c90000000010,
				       .exit_number = 1,
				       .unsure = true };
	struct error err;
	uint64_t key;

	write_file(key_path, keys_text, keys_size);
	write_file(neighbor_path, neighbors, size);

	struct m_keys *keys = m_keys_load(key_path, &err);

	for (; keys && target.attempt < 6; target.attempt++)
		m_keys_choose(keys, &target);
	m_keys_free(keys);
	m_keys_load_one(key_path, &key, &err);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static const char known[] = "0x0002c90000000021 0x5678\n0x0002c90000000010 0x1234\n";
	struct error err;

	if (!key_path) {
		if (!mkdtemp(folder) || verbose_configure("0", &err) < 0)
			abort();
		key_path = xasprintf("%s/guid2mkey", folder);
		neighbor_path = xasprintf("%s/neighbors", folder);
		atexit(clean_up);
	}
	load(data, size, "", 0);
	load(known, sizeof(known) - 1, data, size);
	return 0;
}

#include "fabscope/base/save.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fabscope/base/alloc.h"
#include "fabscope/base/clock.h"

static int cannot_write(const char *path, struct error *err)
{
	return error_set(err, "cannot write %s: %s", path, strerror(errno));
}

static int fill(int descriptor, const char *path,
		int (*write)(struct out *out, void *context, struct error *err), void *context,
		struct error *err)
{
	struct out out = out_to_descriptor(descriptor);
	struct error ignored;
	int result = write(&out, context, err);

	if (out_finish(&out, path, result < 0 ? &ignored : err) < 0)
		result = -1;
	if (result == 0 && fsync(descriptor) < 0)
		result = cannot_write(path, err);
	return result;
}

/* A file without a name leaves nothing behind if we are killed. NFS cannot make one. */
static int open_draft(const char *draft, mode_t mode, bool *unnamed)
{
	char *folder = xstrdup(draft);
	int descriptor = open(dirname(folder), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);

	free(folder);
	*unnamed = descriptor >= 0;
	return *unnamed ? descriptor : open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

static int name_draft(int descriptor, const char *draft)
{
	char handle[32];

	snprintf(handle, sizeof(handle), "/proc/self/fd/%d", descriptor);
	return linkat(AT_FDCWD, handle, AT_FDCWD, draft, AT_SYMLINK_FOLLOW);
}

static int put_in_place(const char *draft, const char *path, bool overwrite)
{
	if (overwrite)
		return rename(draft, path);
	if (renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0)
		return 0;
	/* NFS, where cluster homes live, has no RENAME_NOREPLACE; link() refuses to replace too. */
	return errno == EINVAL ? link(draft, path) : -1;
}

int save_file(const char *path, bool overwrite,
	      int (*write)(struct out *out, void *context, struct error *err), void *context,
	      struct error *err)
{
	struct stat old;
	bool exists = stat(path, &old) == 0;

	if (exists && !overwrite)
		return error_set(err, "%s already exists", path);
	if (exists && !S_ISREG(old.st_mode))
		return error_set(err, "%s is not a plain file", path);

	/* Through a symbolic link, the file that it points to is the one to replace. */
	char *resolved = realpath(path, NULL);
	const char *target = resolved ? resolved : path;
	char *draft = xasprintf("%s.%llx.part", target, (unsigned long long)clock_us());
	bool unnamed;
	int descriptor = open_draft(draft, exists ? old.st_mode & 0777 : 0666, &unnamed);
	int result = descriptor < 0 ? cannot_write(path, err)
				    : fill(descriptor, path, write, context, err);

	if (result == 0 && unnamed && name_draft(descriptor, draft) < 0)
		result = cannot_write(path, err);
	if (descriptor >= 0 && close(descriptor) < 0 && result == 0)
		result = cannot_write(path, err);
	if (result == 0 && put_in_place(draft, target, overwrite) < 0)
		result = cannot_write(path, err);
	if (descriptor >= 0)
		unlink(draft);
	free(draft);
	free(resolved);
	return result;
}

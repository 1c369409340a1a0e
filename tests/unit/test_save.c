/* Whatever stops a save, the old file is intact and nothing else is left. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../support/unit.h"
#include "fabscope/base/save.h"

enum { LARGE = 1 << 20 };
enum ending { FINISH, GIVE_UP, GET_KILLED };

static char folder[64], path[80];

static int write_much(struct out *out, void *ending, struct error *err)
{
	for (int i = 0; i < LARGE / 4; i++)
		out_str(out, "new\n");
	if (*(enum ending *)ending == GET_KILLED)
		raise(SIGKILL);
	return *(enum ending *)ending == GIVE_UP ? error_set(err, "gave up") : 0;
}

static int write_little(struct out *out, void *context, struct error *err)
{
	(void)context, (void)err;
	out_str(out, "old");
	return 0;
}

static int make_old_file(void **state)
{
	struct error err;

	(void)state;
	snprintf(folder, sizeof(folder), "/tmp/fabscope-save-XXXXXX");
	assert_non_null(mkdtemp(folder));
	snprintf(path, sizeof(path), "%s/f.xml", folder);
	return save_file(path, false, write_little, NULL, &err) || chmod(path, 0600);
}

/* Fails if the folder holds anything else. */
static int remove_folder(void **state)
{
	(void)state;
	return unlink(path) || rmdir(folder);
}

static void assert_size(off_t size)
{
	struct stat file;

	assert_int_equal(stat(path, &file), 0);
	assert_int_equal(file.st_size, size);
	assert_int_equal(file.st_mode & 0777, 0600);
}

static void a_file_is_replaced_only_if_asked(void **state)
{
	struct error err;

	(void)state;
	assert_int_equal(save_file(path, false, write_much, &(enum ending){ FINISH }, &err), -1);
	assert_contains(err.message, "already exists");
	assert_size(3);
	assert_int_equal(save_file(path, true, write_much, &(enum ending){ FINISH }, &err), 0);
	assert_size(LARGE);
}

static void a_writer_that_fails_changes_nothing(void **state)
{
	struct error err;

	(void)state;
	assert_int_equal(save_file(path, true, write_much, &(enum ending){ GIVE_UP }, &err), -1);
	assert_string_equal(err.message, "gave up");
	assert_size(3);
}

static void running_out_of_room_is_an_error(void **state)
{
	struct rlimit before;
	struct error err;

	(void)state;
	getrlimit(RLIMIT_FSIZE, &before);
	signal(SIGXFSZ, SIG_IGN);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ LARGE / 2, before.rlim_max });

	int result = save_file(path, true, write_much, &(enum ending){ FINISH }, &err);

	setrlimit(RLIMIT_FSIZE, &before);
	assert_int_equal(result, -1);
	assert_contains(err.message, "cannot write");
	assert_contains(err.message, path);
	assert_size(3);
}

static void a_kill_leaves_the_old_file(void **state)
{
	struct error err;
	pid_t child = fork();
	int status;

	(void)state;
	if (child == 0)
		_exit(save_file(path, true, write_much, &(enum ending){ GET_KILLED }, &err));
	assert_int_equal(waitpid(child, &status, 0), child);
	assert_true(WIFSIGNALED(status));
	assert_size(3);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test_setup_teardown(a_file_is_replaced_only_if_asked, make_old_file,
						remove_folder),
		cmocka_unit_test_setup_teardown(a_writer_that_fails_changes_nothing, make_old_file,
						remove_folder),
		cmocka_unit_test_setup_teardown(running_out_of_room_is_an_error, make_old_file,
						remove_folder),
		cmocka_unit_test_setup_teardown(a_kill_leaves_the_old_file, make_old_file,
						remove_folder),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}

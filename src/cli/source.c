#include "source.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fabscope/analysis/cabling.h"
#include "fabscope/analysis/changes.h"
#include "fabscope/base/verbose.h"
#include "fabscope/format/load.h"
#include "fabscope/format/name_map.h"
#include "fabscope/format/plan_file.h"
#include "fabscope/logs/logs.h"
#include "fabscope/mad/local.h"
#include "fabscope/sim/sim.h"

enum content { CONTENT_FABRIC, CONTENT_LOG };

/* A pipe can be read only once, so it stays what it was given as. */
static enum content content_of(const char *path, enum content given)
{
	struct stat status;
	struct error ignored;
	struct bytes head;
	bool is_file =
		strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
	struct input *input = is_file ? input_open(path, &ignored) : NULL;
	enum content content = given;

	if (!input)
		return given;
	if (input_peek(input, &head, &ignored) == 0) {
		if (given == CONTENT_FABRIC && !format_recognize(head) && logs_recognize(head))
			content = CONTENT_LOG;
		else if (given == CONTENT_LOG && !logs_recognize(head) && format_recognize(head))
			content = CONTENT_FABRIC;
	}
	input_close(input);
	return content;
}

void source_sort_files(struct options *options)
{
	struct options given = *options;

	if (options->demo || options->no_fabric)
		return;
	options->files = (__typeof__(given.files)){ 0 };
	options->logs = (__typeof__(given.logs)){ 0 };
	for (size_t i = 0; i < given.files.count + given.logs.count; i++) {
		bool is_operand = i < given.files.count;
		const char *path =
			is_operand ? given.files.items[i] : given.logs.items[i - given.files.count];

		if (content_of(path, is_operand ? CONTENT_FABRIC : CONTENT_LOG) == CONTENT_LOG)
			LIST_ADD(&options->logs, path);
		else
			LIST_ADD(&options->files, path);
	}
	/* Who opens a file means that file, and not the fabric of this host. */
	options->no_fabric = given.files.count && !options->files.count;
	free(given.files.items);
	free(given.logs.items);
}

static void annotate(struct fabric *fabric, void *context)
{
	const struct source *source = context;

	name_map_apply(source->names, fabric);
	if (source->plan) {
		plan_annotate(source->plan, fabric);
		cabling_mark(source->plan, fabric);
	}
	if (source->against)
		changes_mark(source->against, fabric);
}

static struct store *new_store(struct source *source)
{
	struct store *store = store_new();

	store_set_annotator(store, annotate, source);
	return store;
}

static int load_files(struct store *store, const char *const *paths, size_t count, unsigned wanted,
		      struct error *err)
{
	struct dataset dataset;

	if (format_load(paths, count, wanted, &dataset, err) < 0)
		return -1;
	store_publish(store, &dataset);
	dataset_free(&dataset);
	return 0;
}

static int load_against(struct source *source, struct error *err)
{
	const struct options *options = source->options;
	struct store *store = new_store(source);
	int result = load_files(store, options->against.items, options->against.count,
				(DATA_ALL & ~(DATA_ROUTES | DATA_QOS)) | options->excerpts, err);

	if (result == 0)
		source->against = store_pin(store);
	store_free(store);
	return result;
}

static int load_extras(struct source *source, struct error *err)
{
	const struct options *options = source->options;
	const char *map =
		settings_text(&source->configuration->settings, "fabric", "node_name_map", "");

	source->names = name_map_load(*map ? map : NULL, err);
	if (!source->names)
		return -1;
	source->plan = options->plan ? plan_load(options->plan, err) : NULL;
	if (options->plan && !source->plan)
		return -1;
	source->logs = options->logs.count
			       ? logs_open(options->logs.items, options->logs.count, err)
			       : NULL;
	if (options->logs.count && !source->logs)
		return -1;
	return options->against.count ? load_against(source, err) : 0;
}

static int open_demo(const struct options *options, struct transport *transport, struct error *err)
{
	const char *what = options->demo;
	struct dataset dataset;
	struct sim *sim = NULL;

	if (sim_is_builtin(what))
		sim = sim_builtin(what, err);
	else if (strcmp(what, "-") != 0 && access(what, F_OK) < 0)
		return error_set(
			err,
			"--demo=%s: there is no such file, and it is not ib, opa or RADIX[,PODS]",
			what);
	else if (format_load(&what, 1, DATA_ALL | options->excerpts, &dataset, err) == 0)
		sim = sim_from_dataset(&dataset, err);
	if (!sim)
		return -1;
	*transport = sim_transport(sim);
	return 0;
}

static int attach(struct source *source, struct transport transport, struct error *err)
{
	struct local_state state;
	struct error ignored;

	if (transport.local_state(transport.context, &state, &ignored) == 0 && !state.simulated)
		text_copy(source->port_name, sizeof(source->port_name), state.name);
	source->discovery =
		discover_new(transport, source->store, &source->configuration->discovery, err);
	return source->discovery ? 0 : -1;
}

static bool can_do_with_logs_alone(const struct options *options)
{
	bool alone = options->logs.count && !options->demo && !options->adapter && !options->port;

	for (size_t i = 0; i < options->reports.count; i++)
		alone &= options->reports.items[i]->without_fabric;
	return alone && !options->clearing;
}

int source_open(struct source *source, const struct options *options,
		const struct configuration *configuration, unsigned wanted, struct error *err)
{
	struct transport transport;

	*source = (struct source){ .options = options, .configuration = configuration };
	source->store = new_store(source);
	if (load_extras(source, err) < 0)
		return -1;
	source->has_logs_alone = options->no_fabric;
	if (options->no_fabric)
		return 0;
	if (options->files.count)
		return load_files(source->store, options->files.items, options->files.count,
				  wanted | options->excerpts, err);
	if ((options->demo ? open_demo(options, &transport, err)
			   : local_open(options->adapter, options->port, &transport, err)) == 0)
		return attach(source, transport, err);
	if (!can_do_with_logs_alone(options))
		return -1;
	VERBOSE(SUBSYSTEM_LOGS, LEVEL_CHOICE, "using the logs alone, and no fabric: %.*s",
		(int)strcspn(err->message, "\n"), err->message);
	source->has_logs_alone = true;
	return 0;
}

static void detach(struct source *source)
{
	if (source->discovery)
		discover_free(source->discovery);
	store_free(source->store);
}

void source_close(struct source *source)
{
	logs_close(source->logs);
	detach(source);
	view_release(source->against);
	plan_free(source->plan);
	name_map_free(source->names);
}

int source_change_port(struct source *source, const char *name, struct error *err)
{
	struct source moved = *source;
	struct transport transport;

	if (local_open(name, NULL, &transport, err) < 0)
		return -1;
	moved.store = new_store(source);
	if (attach(&moved, transport, err) < 0 || discover_start(moved.discovery, err) < 0 ||
	    (source->logs && logs_follow(source->logs, moved.store, false, err) < 0)) {
		detach(&moved);
		return -1;
	}
	detach(source);
	source->store = moved.store;
	source->discovery = moved.discovery;
	text_copy(source->port_name, sizeof(source->port_name), moved.port_name);
	return 0;
}
